"""An open folder that follows an editor: buffers, the watcher, the scheduler, and what to show."""
