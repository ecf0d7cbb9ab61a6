package dev.zetaarchiver.it.loopback;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Confines an engine started by a test or the demo. Its Jetty accepts jobs and has no bind option,
 * so this agent makes it listen on loopback only. It also ends the JVM when its parent dies.
 */
public final class LoopbackAgent implements ClassFileTransformer {
  private static final String CONNECTOR = "org/eclipse/jetty/server/AbstractNetworkConnector";

  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    instrumentation.addTransformer(new LoopbackAgent());
    Thread watch = new Thread(LoopbackAgent::haltWhenInputCloses, "parent-watch");
    watch.setDaemon(true);
    watch.start();
  }

  // The parent holds our standard input open, so its end is seen even after kill -9.
  private static void haltWhenInputCloses() {
    try {
      while (System.in.read() >= 0) {
        // Nothing is ever sent.
      }
    } catch (IOException e) {
      System.err.println("Lost the parent process: " + e);
    }
    Runtime.getRuntime().halt(1);
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (name == null || !name.endsWith(CONNECTOR)) {
      return null;
    }
    try {
      return LoopbackHost.rewrite(bytes);
    } catch (RuntimeException | LinkageError e) {
      // The JVM ignores a transformer's exception, which would leave the port open to everyone.
      System.err.println("Cannot bind Jetty to loopback: " + e);
      Runtime.getRuntime().halt(1);
      return null;
    }
  }

  private static final class LoopbackHost extends ClassVisitor {
    private LoopbackHost(ClassWriter writer) {
      super(Opcodes.ASM9, writer);
    }

    static byte[] rewrite(byte[] bytes) {
      ClassWriter writer = new ClassWriter(0);
      new ClassReader(bytes).accept(new LoopbackHost(writer), 0);
      return writer.toByteArray();
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
      if (!name.equals("getHost")) {
        return method;
      }
      method.visitCode();
      method.visitLdcInsn("127.0.0.1");
      method.visitInsn(Opcodes.ARETURN);
      method.visitMaxs(1, 1);
      method.visitEnd();
      return null;
    }
  }
}
