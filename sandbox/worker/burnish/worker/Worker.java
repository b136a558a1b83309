package burnish.worker;

import burnish.common.Channel;
import burnish.common.Tree;
import burnish.common.messages.Sync;
import burnish.worker.messages.Analyse;
import burnish.worker.messages.Compile;
import burnish.worker.messages.CompileIn;
import burnish.worker.messages.Compiled;
import burnish.worker.messages.FindMutants;
import burnish.worker.messages.Mutate;
import burnish.worker.messages.ReadFacts;
import burnish.worker.messages.ReadMethods;
import burnish.worker.messages.Rehearse;
import java.io.IOException;
import net.sourceforge.pmd.util.AuxClasspathLoader;

/** The long-lived JVM that compiles, runs PMD and makes mutants. It decides nothing itself. */
public final class Worker {
  private static final int OPEN_CLASSPATHS = 4;

  private Worker() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    // PMD would open every jar again for each file that is edited.
    AuxClasspathLoader.enableReuse(OPEN_CLASSPATHS);
    Tree tree = new Tree();
    Javac javac = new Javac();
    Pmd pmd = new Pmd();
    Mutants mutants = new Mutants();
    new Channel()
        .on(Sync.class, (request, reply) -> tree.sync(request))
        .on(
            Compile.class,
            (request, reply) -> {
              Compiled compiled = javac.compile(request);
              reply.wrote = compiled.outputs().keySet();
              return compiled;
            })
        .on(
            ReadFacts.class,
            (request, reply) -> request.classes().stream().map(ClassFacts::of).toList())
        .on(
            ReadMethods.class,
            (request, reply) -> request.classes().stream().map(Declarations::of).toList())
        .on(Analyse.class, (request, reply) -> pmd.analyse(request))
        .on(FindMutants.class, (request, reply) -> mutants.find(request.subject()))
        .on(Mutate.class, (request, reply) -> mutants.apply(request))
        .on(CompileIn.class, (request, reply) -> mutants.compileIn(request))
        .on(Rehearse.class, (request, reply) -> Rehearsal.run(javac, pmd, mutants))
        .serve(() -> {});
  }
}
