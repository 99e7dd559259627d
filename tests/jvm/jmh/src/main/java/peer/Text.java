package peer;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Strings through writeUTF and readUTF. The streams under them take no lock, unlike the JDK's
 * byte-array streams, and numbers go straight to the buffer.
 */
public final class Text {
    record Log(long time, String host, String service, String user, String message, int status) {}

    public static class Logs extends Workload<Log[]> {
        @Override
        void write(Log[] logs, ByteBuffer out) throws IOException {
            DataOutputStream text = writer(out.putInt(logs.length));
            for (Log log : logs) {
                out.putLong(log.time);
                text.writeUTF(log.host);
                text.writeUTF(log.service);
                text.writeUTF(log.user);
                text.writeUTF(log.message);
                out.putInt(log.status);
            }
        }

        @Override
        Log[] read(ByteBuffer in) throws IOException {
            DataInputStream text = reader(in);
            var logs = new Log[in.getInt()];
            for (int i = 0; i < logs.length; i++) {
                logs[i] = new Log(in.getLong(), text.readUTF(), text.readUTF(), text.readUTF(),
                        text.readUTF(), in.getInt());
            }
            return logs;
        }
    }

    public static class Strings extends Workload<String[]> {
        @Override
        void write(String[] strings, ByteBuffer out) throws IOException {
            DataOutputStream text = writer(out.putInt(strings.length));
            for (String string : strings) {
                text.writeUTF(string);
            }
        }

        @Override
        String[] read(ByteBuffer in) throws IOException {
            DataInputStream text = reader(in);
            var strings = new String[in.getInt()];
            for (int i = 0; i < strings.length; i++) {
                strings[i] = text.readUTF();
            }
            return strings;
        }
    }

    private static DataOutputStream writer(ByteBuffer out) {
        return new DataOutputStream(new OutputStream() {
            @Override
            public void write(int value) {
                out.put((byte) value);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                out.put(bytes, offset, length);
            }
        });
    }

    private static DataInputStream reader(ByteBuffer in) {
        return new DataInputStream(new InputStream() {
            @Override
            public int read() {
                return Byte.toUnsignedInt(in.get());
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                in.get(bytes, offset, length);
                return length;
            }
        });
    }
}
