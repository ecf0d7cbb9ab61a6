package dev.zetaarchiver.it.connector;

/**
 * Holds a worker between forgetting a failed task group and telling the master, which is where it
 * formats the exception. The engine's late-report race then happens every time.
 */
final class LateReportException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Controls controls;

  LateReportException(Controls controls) {
    this.controls = controls;
  }

  @Override
  public String getMessage() {
    if (Callers.include("TaskExecutionState", "<init>")) {
      controls.passUninterruptibly(Stall.REPORT);
    }
    return "reported late";
  }
}
