"""From a corpus to a scored bundle, and the background job that the Build page starts for it."""
