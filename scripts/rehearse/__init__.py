"""`make rehearse`: the image, built from the Dockerfile without Docker, and run under Lambda's conditions.

conda-forge's Python and this machine's shell and C library stand in for the base image. The worker has a
read-only root, its own /tmp and no home, but shares this machine's network. It is stopped after each reply,
as Lambda freezes it. It really is another user only when root starts the rehearsal; otherwise a check of
the files' modes makes up for that.
"""
