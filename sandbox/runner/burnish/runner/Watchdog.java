package burnish.runner;

import burnish.boot.Probes;
import burnish.runner.messages.RunTests;
import java.lang.management.ManagementFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Stops a test that runs too long: first by making its next step throw and interrupting it, and if
 * that does not help, by ending the JVM.
 */
final class Watchdog implements AutoCloseable {
  private static final long NANOS = 1_000_000_000L;
  private static final long GRACE = NANOS / 2;
  private static final int POLL_MILLIS = 50;
  // Steps that no ordinary unit test takes.
  private static final long SPINNING = 20_000_000L;

  private final Thread subject = Thread.currentThread();
  private final Thread thread = new Thread(this::watch, "burnish-watchdog");
  private final BooleanSupplier cancelled;
  private final Consumer<StackTraceElement[]> onHang;

  private long testNanos = Long.MAX_VALUE;
  private long setupNanos = Long.MAX_VALUE;
  private long spinNanos = Long.MAX_VALUE;
  private long stepLimit = Long.MAX_VALUE;
  private boolean inTest;
  private long started = System.nanoTime();
  private long stopped;
  private long cpuWhenBusy = -1;
  private StackTraceElement[] stack;

  /** {@code onHang} gets the stack of a test that could not be stopped, and ends the JVM. */
  Watchdog(BooleanSupplier cancelled, Consumer<StackTraceElement[]> onHang) {
    this.cancelled = cancelled;
    this.onHang = onHang;
    thread.setDaemon(true);
    thread.start();
  }

  synchronized void limit(RunTests.Batch batch) {
    testNanos = (long) (batch.seconds * NANOS);
    setupNanos = (long) (batch.setupSeconds * NANOS);
    spinNanos = (long) (batch.spinSeconds * NANOS);
    stepLimit = batch.steps;
    restart(false);
  }

  /** Starts the clock for a test, or for the work between two. Returns the steps until now. */
  synchronized long restart(boolean forTest) {
    inTest = forTest;
    cpuWhenBusy = -1;
    started = System.nanoTime();
    if (stack != null) {
      stack = null;
      Thread.interrupted();
    }
    return Probes.restart(stepLimit);
  }

  /**
   * Makes all that is left of the batch fail at its first step, which is how JUnit can be ended.
   */
  synchronized void drain() {
    stepLimit = -1;
    Probes.cutShort();
  }

  synchronized boolean isDraining() {
    return stepLimit < 0;
  }

  /** Which limit was passed since the last restart, {@code time} or {@code steps}, or null. */
  synchronized String passedLimit() {
    if (stack != null) {
      return "time";
    }
    return Probes.overrun() == null ? null : "steps";
  }

  /** Where the limit was passed. */
  synchronized StackTraceElement[] place() {
    return stack == null ? Probes.overrun().getStackTrace() : stack.clone();
  }

  @Override
  public void close() {
    thread.interrupt();
    try {
      Thread.interrupted();
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Probes.restart(Long.MAX_VALUE);
  }

  private void watch() {
    try {
      while (true) {
        Thread.sleep(POLL_MILLIS);
        if (cancelled.getAsBoolean()) {
          drain();
        }
        StackTraceElement[] hung = check();
        if (hung.length > 0) {
          onHang.accept(hung);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** CPU time since the first such call for this test, so that a busy machine fails no test. */
  private long busyNanos() {
    long now = ManagementFactory.getThreadMXBean().getThreadCpuTime(subject.getId());
    if (cpuWhenBusy < 0) {
      cpuWhenBusy = now;
    }
    return now - cpuWhenBusy;
  }

  /** The stack of a test that ignores being stopped, else an empty one. */
  private synchronized StackTraceElement[] check() {
    long now = System.nanoTime();
    long elapsed = now - started;
    if (stack != null && now - stopped > GRACE) {
      return stack.clone();
    }
    boolean spinning = Probes.steps() > SPINNING && busyNanos() > spinNanos;
    if (stack == null && (spinning || elapsed > (inTest ? testNanos : setupNanos))) {
      stack = subject.getStackTrace();
      stopped = now;
      Probes.cutShort();
      subject.interrupt();
    }
    return new StackTraceElement[0];
  }
}
