"""What the release (commit 714d212) offered, which must keep working.

These tests use only the public surface. They allow additions, and fail on a removal, a rename or a
change of type, order or default. The files in `recorded/` were written by the release itself, so
never write them anew from later code. To pin more, copy this folder into a checkout of the release
and run it there with RECORD_RELEASE=1.
"""
