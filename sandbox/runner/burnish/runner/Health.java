package burnish.runner;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;

/** Notices what tests leave behind in a runner, before it can change a later result. */
final class Health {
  private static final long FULL_DISK = 1 << 20;
  private static final long LOW_DISK = 128L << 20;
  private static final int LEAKED_THREADS = 100;
  private static final int THREAD_FLOOD = 500;
  private static final int OPEN_FILES = 800;
  private static final long LEAKED_MEMORY = 240L << 20;
  // Spring's own classes and one set of contexts fill most of the other limit.
  private static final long LEAKED_BESIDE_CONTEXTS = 400L << 20;
  private static final long GARBAGE = 80L << 20;
  private static final int SPENT_CLASSES = 200;

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
  private final long[] ownThreads = threads.getAllThreadIds();
  private final int ownProcesses = processes();
  private final long mostMemory =
      SpringContexts.ARE_ON_CLASSPATH ? LEAKED_BESIDE_CONTEXTS : LEAKED_MEMORY;
  private long liveMemory;
  private long loadedBefore;

  /** Whether the very next test would suffer. Cheap enough to ask after each. */
  static boolean exhausted() {
    return freeDisk() < FULL_DISK || Thread.activeCount() > THREAD_FLOOD;
  }

  /** Whether the runner should be replaced before its next request. */
  boolean worn() {
    return freeDisk() < LOW_DISK
        || threads.getThreadCount() > LEAKED_THREADS
        || count("/proc/self/fd") > OPEN_FILES
        || hasBusyThread()
        || processes() > ownProcesses
        || leaksMemory();
  }

  /** Only a full collection frees the loaders of past runs, and the JVM would rather grow. */
  void unloadClasses() {
    long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
    if (loaded - loadedBefore > SPENT_CLASSES) {
      loadedBefore = loaded;
      memory.gc();
    }
  }

  private boolean hasBusyThread() {
    for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds(), 1)) {
      if (thread != null
          && thread.getThreadState() == Thread.State.RUNNABLE
          && Arrays.stream(ownThreads).noneMatch(id -> id == thread.getThreadId())
          && thread.getStackTrace().length > 0
          && !thread.getStackTrace()[0].isNativeMethod()) {
        return true;
      }
    }
    return false;
  }

  /** All those in the sandbox. */
  private static int processes() {
    String[] processes = new File("/proc").list((folder, name) -> name.charAt(0) <= '9');
    return processes == null ? 0 : processes.length;
  }

  private boolean leaksMemory() {
    if (usedMemory() < Math.max(liveMemory, LEAKED_MEMORY) + GARBAGE) {
      return false;
    }
    memory.gc();
    liveMemory = usedMemory();
    return liveMemory > mostMemory;
  }

  private long usedMemory() {
    return memory.getHeapMemoryUsage().getUsed() + memory.getNonHeapMemoryUsage().getUsed();
  }

  private static long freeDisk() {
    return Math.min(new File("/tmp").getUsableSpace(), new File("/work").getUsableSpace());
  }

  private static int count(String folder) {
    String[] entries = new File(folder).list();
    return entries == null ? 0 : entries.length;
  }
}
