package peer;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** {@code Main WORKLOAD encode|decode FILE} prints the method and its best time in nanoseconds. */
public final class Main {
    public static void main(String[] args) throws RunnerException {
        String method = args[1];
        var options = new OptionsBuilder()
                .include("\\." + args[0] + "\\." + method + "$")
                .param("file", args[2])
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                // A heap that is still growing would charge its page faults to the decoders.
                .jvmArgsAppend("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:+UseParallelGC")
                .warmupIterations(1)
                .warmupTime(TimeValue.milliseconds(400))
                .measurementIterations(6)
                .measurementTime(TimeValue.milliseconds(40))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        double best = new Runner(options).runSingle().getPrimaryResult().getStatistics().getMin();
        System.out.println(method + "\t" + Math.round(best));
    }
}
