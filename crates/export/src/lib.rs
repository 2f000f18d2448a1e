//! Rows and frames written to image and video files.
