package dev.zetaarchiver.it.sabotage;

/** Runs in the agent for every event that it records. */
public final class SabotagedRecorder implements Runnable {
  @Override
  public void run() {
    Switch.obey("RECORDER");
  }
}
