package dev.zetaarchiver.internal.capture;

import org.jspecify.annotations.Nullable;

/** What the engine did, told in order on the recording thread. */
public interface EngineEvents {
  /** The engine has set a job up; one that is taken over was running under another master. */
  void jobStarted(WatchedJob job, boolean takenOver, long at);

  void restoreFailed(UnrestoredJob unrestored);

  void jobEntered(WatchedJob job, String state, long at);

  void pipelineEntered(WatchedJob job, int pipelineId, String state, long at);

  void failed(WatchedJob job, EngineFailure failure);

  /** The engine has stored its record of the job. */
  void jobEnded(WatchedJob job);

  /**
   * The engine has turned an exception into the text that it sends to the master.
   *
   * @param trace that text, if the hook could see it
   */
  void exceptionFormatted(Throwable thrown, @Nullable String trace);
}
