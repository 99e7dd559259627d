package conformance;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.List;

/**
 * Netty servers on loopback that answer each list of strings with the same list in reverse order.
 *
 * <p>Each argument, WIDTH,INCLUDES_ITSELF, starts one with that length field and prints its address
 * and port. They stop when standard input ends.
 */
public final class NettyPeer extends SimpleChannelInboundHandler<ByteBuf> {
  private static final Layout<List<String>> MESSAGE = Layout.list(Layout.UTF);

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) throws IOException {
    List<String> strings = MESSAGE.reader().read(new ByteBufInputStream(frame));
    Collections.reverse(strings);
    ByteBuf answer = context.alloc().buffer();
    MESSAGE.write(new ByteBufOutputStream(answer), strings);
    context.writeAndFlush(answer);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    System.err.println(cause);
    context.close();
  }

  private static Channel listen(EventLoopGroup loop, int width, boolean includesItself) {
    int adjustment = includesItself ? -width : 0;
    var pipeline =
        new ChannelInitializer<Channel>() {
          @Override
          protected void initChannel(Channel channel) {
            channel
                .pipeline()
                .addLast(new LengthFieldBasedFrameDecoder(1 << 24, 0, width, adjustment, width))
                .addLast(new LengthFieldPrepender(width, includesItself))
                .addLast(new NettyPeer());
          }
        };
    return new ServerBootstrap()
        .group(loop)
        .channel(NioServerSocketChannel.class)
        .childHandler(pipeline)
        .bind(InetAddress.getLoopbackAddress(), 0)
        .syncUninterruptibly()
        .channel();
  }

  public static void main(String[] args) throws IOException {
    EventLoopGroup loop = new NioEventLoopGroup(1);
    for (String framing : args) {
      String[] parts = framing.split(",");
      Channel server = listen(loop, Integer.parseInt(parts[0]), Boolean.parseBoolean(parts[1]));
      var address = (InetSocketAddress) server.localAddress();
      System.out.println(address.getAddress().getHostAddress() + " " + address.getPort());
    }
    System.in.readAllBytes();
    System.exit(0);
  }
}
