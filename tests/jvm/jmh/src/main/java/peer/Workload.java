package peer;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A value that is read from the bytes Rust wrote, and must be written back as the same bytes. */
@State(Scope.Thread)
public abstract class Workload<T> {
    @Param("")
    public String file;

    private byte[] input;
    private ByteBuffer output;
    private T value;

    abstract void write(T value, ByteBuffer out) throws IOException;

    abstract T read(ByteBuffer in) throws IOException;

    @Setup
    public void load() throws IOException {
        input = Files.readAllBytes(Path.of(file));
        output = ByteBuffer.allocate(input.length);
        value = read(ByteBuffer.wrap(input));
        if (!encode().flip().equals(ByteBuffer.wrap(input))) {
            throw new IllegalStateException("Java writes other bytes than those in " + file);
        }
    }

    @Benchmark
    public ByteBuffer encode() throws IOException {
        write(value, output.clear());
        return output;
    }

    @Benchmark
    public Object decode() throws IOException {
        return read(ByteBuffer.wrap(input));
    }
}
