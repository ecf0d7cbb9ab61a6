package dev.zetaarchiver.it.sabotage;

import java.lang.reflect.Field;
import java.lang.reflect.Proxy;

/** Runs in the agent for every event that it records, and puts a switch behind every hook. */
public final class SabotagedRecorder implements Runnable {
  public SabotagedRecorder() throws ReflectiveOperationException {
    Field field =
        Class.forName("dev.zetaarchiver.internal.boot.Bridge").getDeclaredField("receiver");
    field.setAccessible(true);
    Object receiver = field.get(null);
    field.set(
        null,
        Proxy.newProxyInstance(
            field.getType().getClassLoader(),
            new Class<?>[] {field.getType()},
            (proxy, method, arguments) -> {
              Object result = method.invoke(receiver, arguments);
              Switch.obey("HOOK");
              return result;
            }));
  }

  @Override
  public void run() {
    Switch.obey("RECORDER");
  }
}
