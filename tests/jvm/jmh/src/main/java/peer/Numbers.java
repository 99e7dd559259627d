package peer;

import java.nio.ByteBuffer;

/** Numbers through a heap ByteBuffer. Its views swap whole arrays in native code. */
public final class Numbers {
    public static class Shorts extends Workload<short[]> {
        @Override
        void write(short[] values, ByteBuffer out) {
            out.putInt(values.length).asShortBuffer().put(values);
            out.position(out.position() + Short.BYTES * values.length);
        }

        @Override
        short[] read(ByteBuffer in) {
            var values = new short[in.getInt()];
            in.asShortBuffer().get(values);
            return values;
        }
    }

    public static class Ints extends Workload<int[]> {
        @Override
        void write(int[] values, ByteBuffer out) {
            out.putInt(values.length).asIntBuffer().put(values);
            out.position(out.position() + Integer.BYTES * values.length);
        }

        @Override
        int[] read(ByteBuffer in) {
            var values = new int[in.getInt()];
            in.asIntBuffer().get(values);
            return values;
        }
    }

    public static class Floats extends Workload<float[]> {
        @Override
        void write(float[] values, ByteBuffer out) {
            out.putInt(values.length).asFloatBuffer().put(values);
            out.position(out.position() + Float.BYTES * values.length);
        }

        @Override
        float[] read(ByteBuffer in) {
            var values = new float[in.getInt()];
            in.asFloatBuffer().get(values);
            return values;
        }
    }

    public static class Longs extends Workload<long[]> {
        @Override
        void write(long[] values, ByteBuffer out) {
            out.putInt(values.length).asLongBuffer().put(values);
            out.position(out.position() + Long.BYTES * values.length);
        }

        @Override
        long[] read(ByteBuffer in) {
            var values = new long[in.getInt()];
            in.asLongBuffer().get(values);
            return values;
        }
    }

    public static class Doubles extends Workload<double[]> {
        @Override
        void write(double[] values, ByteBuffer out) {
            out.putInt(values.length).asDoubleBuffer().put(values);
            out.position(out.position() + Double.BYTES * values.length);
        }

        @Override
        double[] read(ByteBuffer in) {
            var values = new double[in.getInt()];
            in.asDoubleBuffer().get(values);
            return values;
        }
    }

    record Trade(long id, long time, int price, int quantity, int account, short venue, byte side) {}

    public static class Trades extends Workload<Trade[]> {
        @Override
        void write(Trade[] trades, ByteBuffer out) {
            out.putInt(trades.length);
            for (Trade trade : trades) {
                out.putLong(trade.id).putLong(trade.time).putInt(trade.price).putInt(trade.quantity);
                out.putInt(trade.account).putShort(trade.venue).put(trade.side);
            }
        }

        @Override
        Trade[] read(ByteBuffer in) {
            var trades = new Trade[in.getInt()];
            for (int i = 0; i < trades.length; i++) {
                trades[i] = new Trade(in.getLong(), in.getLong(), in.getInt(), in.getInt(),
                        in.getInt(), in.getShort(), in.get());
            }
            return trades;
        }
    }
}
