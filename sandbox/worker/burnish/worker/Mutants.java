package burnish.worker;

import burnish.worker.messages.CompileIn;
import burnish.worker.messages.FindMutants;
import burnish.worker.messages.MutantId;
import burnish.worker.messages.Mutate;
import burnish.worker.messages.Subject;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.classinfo.ClassByteArraySource;
import org.pitest.classinfo.ClassName;
import org.pitest.classpath.ClassPath;
import org.pitest.classpath.ClassPathByteArraySource;
import org.pitest.classpath.ClassloaderByteArraySource;
import org.pitest.mutationtest.EngineArguments;
import org.pitest.mutationtest.build.MutationInterceptor;
import org.pitest.mutationtest.config.PluginServices;
import org.pitest.mutationtest.config.ReportOptions;
import org.pitest.mutationtest.config.SettingsFactory;
import org.pitest.mutationtest.engine.Location;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.mutationtest.engine.MutationEngine;
import org.pitest.mutationtest.engine.MutationIdentifier;

/** PIT as a library: its mutators make the mutants, and its filters thin them. */
final class Mutants {
  private final Map<Subject.Settings, Pit> bySettings = new HashMap<>();
  private final Map<String, byte[]> given = new HashMap<>();
  private final ClassByteArraySource jdk =
      new ClassloaderByteArraySource(ClassLoader.getPlatformClassLoader());
  private ClassByteArraySource classpath;

  private record Pit(MutationEngine engine, MutationInterceptor filters) {}

  List<FindMutants.Site> find(Subject subject) {
    Pit pit = prepare(subject);
    Mutater mutater = mutater(pit, subject);
    List<FindMutants.Site> found = new ArrayList<>();
    for (String name : subject.classes().keySet()) {
      Collection<MutationDetails> mutants = mutater.findMutations(ClassName.fromString(name));
      if (!mutants.isEmpty()) {
        pit.filters().begin(ClassTree.fromBytes(given.get(name)));
        mutants = pit.filters().intercept(mutants, mutater);
        pit.filters().end();
      }
      MutantSites sites = new MutantSites(given.get(name));
      mutants.stream()
          .filter(mutant -> !sites.changesNothing(mutant))
          .forEach(mutant -> found.add(sites.describe(mutant)));
    }
    return found;
  }

  List<byte[]> apply(Mutate request) {
    Mutater mutater = mutater(prepare(request.subject()), request.subject());
    List<byte[]> classes = new ArrayList<>();
    for (MutantId mutant : request.mutants()) {
      Location location =
          Location.location(
              ClassName.fromString(mutant.className()), mutant.method(), mutant.descriptor());
      MutationIdentifier id = new MutationIdentifier(location, mutant.indexes(), mutant.mutator());
      classes.add(mutater.getMutation(id).getBytes());
    }
    return classes;
  }

  List<CompileIn.Holder> compileIn(CompileIn request) {
    List<byte[]> mutated = apply(new Mutate(request.subject(), request.mutants()));
    List<CompileIn.Holder> holders = new ArrayList<>();
    List<Integer> left = IntStream.range(0, mutated.size()).boxed().toList();
    while (!left.isEmpty()) {
      int first = left.get(0);
      String name = request.mutants().get(first).className();
      SwitchedClass type = new SwitchedClass(given.get(name));
      List<Integer> numbers = new ArrayList<>();
      for (int index : left) {
        MutantId id = request.mutants().get(index);
        int number = request.first() + index;
        if (id.className().equals(name)
            && type.add(mutated.get(index), id.method(), id.descriptor(), number)) {
          numbers.add(number);
        }
      }
      CompileIn.Holder holder =
          numbers.isEmpty()
              ? new CompileIn.Holder(mutated.get(first), List.of(request.first() + first), false)
              : new CompileIn.Holder(type.bytes(), numbers, true);
      holders.add(holder);
      left = left.stream().filter(i -> !holder.numbers().contains(request.first() + i)).toList();
    }
    return holders;
  }

  private Mutater mutater(Pit pit, Subject subject) {
    return new DecimalMutater(
        pit.engine().createMutator(this::bytes), this::bytes, subject.settings().excludedMethods());
  }

  private Pit prepare(Subject subject) {
    given.clear();
    given.putAll(subject.classes());
    // PIT reads supertypes from here, to compute the stack frames of a mutant.
    List<File> entries = Places.paths(subject.classpath()).stream().map(Path::toFile).toList();
    classpath = new ClassPathByteArraySource(new ClassPath(entries));
    return bySettings.computeIfAbsent(subject.settings(), this::configure);
  }

  private Pit configure(Subject.Settings settings) {
    ReportOptions options = new ReportOptions();
    options.setDetectInlinedCode(true);
    options.setLoggingClasses(settings.avoidCallsTo());
    SettingsFactory factory = new SettingsFactory(options, PluginServices.makeForContextLoader());
    EngineArguments arguments =
        EngineArguments.arguments()
            .withMutators(settings.mutators())
            .withExcludedMethods(settings.excludedMethods());
    return new Pit(
        factory.createEngine().createEngine(arguments),
        factory.getInterceptor().createInterceptor(options, null, this::bytes, null, null, null));
  }

  private Optional<byte[]> bytes(String name) {
    return Optional.ofNullable(given.get(name.replace('/', '.')))
        .or(() -> jdk.getBytes(name))
        .or(() -> classpath.getBytes(name));
  }
}
