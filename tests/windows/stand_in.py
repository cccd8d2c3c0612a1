"""Takes its pipes as Chrome does on Windows, and joins them to a Chromium outside Wine."""

import msvcrt
import os
import subprocess
import sys
import threading

from websockets.sync.client import connect


def main():
    (flag,) = (word for word in sys.argv if word.startswith("--remote-debugging-io-pipes="))
    requests, replies = (
        msvcrt.open_osfhandle(int(handle), 0) for handle in flag.partition("=")[2].split(",")
    )
    # A helper that outlives its parent, as a hung renderer would.
    subprocess.Popen([sys._base_executable, "-c", "import time; time.sleep(120)"])
    with connect(os.environ["LINUX_CHROMIUM"], max_size=None, proxy=None) as chromium:

        def answer():
            with open(replies, "wb") as pipe:
                for message in chromium:
                    pipe.write(message.encode() + b"\0")
                    pipe.flush()

        threading.Thread(target=answer, daemon=True).start()
        unfinished = b""
        while chunk := os.read(requests, 2**16):
            *messages, unfinished = (unfinished + chunk).split(b"\0")
            for message in messages:
                chromium.send(message.decode())
