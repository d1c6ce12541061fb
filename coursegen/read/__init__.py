"""Read lesson files, in each of their formats, into `Lesson`s."""
