"""Work that is long, or passes 32 bits."""

import contextlib
import os
import pty
import subprocess
import termios

import numpy as np
from command import DATAOUTPUT, CommandTest


class Large(CommandTest):
    def test_an_archive_of_over_4_gib_with_a_progress_bar(self):
        zeros = np.lib.format.open_memmap("a.npy", "w+", "i8", (2**29 + 1000,))
        zeros[-1] = 7
        zeros.flush()

        screen, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (24, 80))
        command = [DATAOUTPUT, "convert", "a.npy", "a.npz"]
        with subprocess.Popen(command, stderr=terminal, env={"TERM": "xterm"}) as process:
            os.close(terminal)
            shown = b""
            with open(screen, "rb", 0) as screen, contextlib.suppress(OSError):
                while more := screen.read(4096):
                    shown += more
        self.assertEqual(process.returncode, 0, shown)
        self.assertRegex(shown, rb"\d+%, .* left")

        with np.load("a.npz") as archive, archive.zip.open("array.npy") as entry:
            np.lib.format.read_magic(entry)
            self.assertEqual(np.lib.format.read_array_header_1_0(entry), (zeros.shape, False, zeros.dtype))
            # In pieces, to spare the memory. Reaching the end checks the CRC.
            total = 0
            while piece := entry.read(1 << 24):
                total, last = total + len(piece), piece
            self.assertEqual((total, np.frombuffer(last, "i8")[-1]), (zeros.nbytes, 7))
