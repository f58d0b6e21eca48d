"""A TCP proxy on loopback whose link can be cut, stalled or delayed."""

import asyncio
import threading
import time
from contextlib import suppress


class Proxy:
    def __init__(self, to_port):
        self.delay_s = 0.0
        self._to_port = to_port
        self._is_cut = self._is_stalled = False
        self._writers = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._server = self._loop.run_until_complete(asyncio.start_server(self._accept, "127.0.0.1", 0))
        self.url = f"mqtt://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self._thread.start()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def cut(self):
        """Drop every connection with what is in it, and refuse new ones."""
        self._is_cut = True
        self._loop.call_soon_threadsafe(self._drop_all)

    def stall(self):
        """Carry nothing for now, and all of it later."""
        self._is_stalled = True

    def mend(self):
        self._is_cut, self._is_stalled, self.delay_s = False, False, 0.0

    def _drop_all(self):
        for writer in self._writers:
            writer.transport.abort()

    async def _close(self):
        self._server.close()
        self.mend()
        self._drop_all()
        await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}))

    async def _accept(self, from_near, to_near):
        writers = {to_near}
        with suppress(OSError):
            if not self._is_cut:
                from_far, to_far = await asyncio.open_connection("127.0.0.1", self._to_port)
                writers.add(to_far)
                self._writers |= writers
                if not self._is_cut and self._server.is_serving():
                    await asyncio.gather(self._carry(from_near, to_far), self._carry(from_far, to_near))
        self._writers -= writers
        for writer in writers:
            writer.transport.abort()

    async def _carry(self, reader, writer):
        on_the_way = asyncio.Queue()
        delivering = asyncio.create_task(self._deliver(on_the_way, writer))
        with suppress(OSError):
            while data := await reader.read(65536):
                on_the_way.put_nowait((time.monotonic() + self.delay_s, data))
        on_the_way.put_nowait((0, b""))
        await delivering

    async def _deliver(self, on_the_way, writer):
        while not writer.is_closing():
            due, data = await on_the_way.get()
            while self._is_stalled or time.monotonic() < due:
                await asyncio.sleep(0.01)
            if not data:
                writer.close()
            elif not writer.is_closing():
                writer.write(data)
