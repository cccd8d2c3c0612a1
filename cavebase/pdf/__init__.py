"""The text of a PDF. `reading` starts `worker`, the only process that loads PDFium."""
