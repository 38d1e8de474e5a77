"""A visitor without a browser: the same requests and messages, for very little CPU."""

import asyncio
import json
import random
import time
from collections import deque
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from benchmarks.browser import chromium, cold_page, pixels, visit
from benchmarks.report import Failure
from benchmarks.servers import HOST, Server

PATIENCE = 300  # seconds for one request, however busy the server is
CONNECTIONS = 6  # as many as a browser opens to one host
ERRORS = (Failure, OSError, EOFError, WebSocketException)  # a timeout is an OSError
FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


@dataclass(frozen=True)
class Files:
    """What a cold browser fetches: before the websocket opens, and to show the script's output."""

    early: list[str]
    late: list[str]

    @classmethod
    def record(cls, server: Server) -> "Files":
        """Watch Chromium open the app, which also warms the server up."""
        urls: list[str] = []
        with chromium() as browser, cold_page(browser) as page:
            page.on("request", lambda request: urls.append(request.url))
            page.on("websocket", lambda _: urls.append("websocket"))
            visit(page, server, "/")
            pixels(page)
        return cls.split(urls, server)

    @classmethod
    def split(cls, urls: list[str], server: Server) -> "Files":
        """`urls` are a page's requests in order, with "websocket" where that opened."""
        split = urls.index("websocket")
        early, late = (
            [url.removeprefix(server.url) for url in part if url.startswith(f"{server.url}/")]
            for part in (urls[1:split], urls[split:])
        )
        return cls(early, late)


class Visitor:
    """One browser tab. Its methods return the seconds waited, or raise one of `ERRORS`."""

    socket: ClientConnection | None = None

    def __init__(self, server: Server, files: Files, link: str) -> None:
        self.server, self.files, self.link = server, files, link
        self.page, self.query = urlsplit(link).path.strip("/"), urlsplit(link).query
        self.page_hash = self.fragment = self.session = ""
        self.random = random.Random(link)
        self.widgets: dict[str, Any] = {}  # by label
        self.states: dict[str, WidgetState] = {}  # by label, since a widget's id can change
        self.stage: Any = None
        self.message: Any = None  # the stage's last, with only the banner of its scene
        self.received = 0  # bytes
        self.script_wait = 0.0  # the part of opening that the websocket and the script took

    async def open(self) -> float:
        """The late files wait for the end of the script, where a browser starts on some sooner."""
        start = time.perf_counter()
        async with asyncio.timeout(PATIENCE):
            await self._fetch([self.link])
            await self._fetch(self.files.early)
            connecting = time.perf_counter()
            self.socket = await connect(
                f"ws://{HOST}:{self.server.port}/_stcore/stream",
                origin=self.server.url,
                subprotocols=["streamlit"],
                proxy=None,
                max_size=None,
                open_timeout=None,
                ping_interval=None,
            )
            await self._rerun()
            self.script_wait = time.perf_counter() - connecting
            await self._fetch(self.files.late)
        return time.perf_counter() - start

    async def close(self) -> None:
        if self.socket:
            await self.socket.close()

    async def click(self, label: str) -> float:
        return await self._change(WidgetState(id=self.widgets[label].id, trigger_value=True))

    async def slide(self, label: str) -> float:
        """Move a slider of named stops to another of them."""
        chosen = self.states[label].string_array_value.data
        chosen[:] = [self.random.choice([o for o in self.widgets[label].options if o != chosen[0]])]
        return await self._change()

    async def upload(self, content: bytes) -> float:
        """Give the Data page a file. The server must have its XSRF protection off."""
        assert self.socket
        request = BackMsg()
        request.file_urls_request.request_id, request.file_urls_request.session_id = (
            "1",
            self.session,
        )
        request.file_urls_request.file_names.append("table.csv")
        await self.socket.send(request.SerializeToString())
        while not (reply := ForwardMsg.FromString(await self.socket.recv(decode=False))).HasField(
            "file_urls_response"
        ):
            pass
        urls, connection = (
            reply.file_urls_response.file_urls[0],
            HTTPConnection(HOST, self.server.port),
        )
        head = (
            b'--edge\r\nContent-Disposition: form-data; name="file"; filename="table.csv"\r\n\r\n'
        )
        connection.request(
            "PUT",
            urls.upload_url,
            head + content + b"\r\n--edge--\r\n",
            {"Content-Type": "multipart/form-data; boundary=edge"},
        )
        connection.getresponse().read()
        connection.close()
        state = WidgetState(id=self.widgets["File"].id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name="table.csv", size=len(content), file_id=urls.file_id, file_urls=urls
        )
        return await self._change(state, settles=False)

    @property
    def sweep(self) -> Any:
        """What the stage was last told of a sweep."""
        return self.message["sweep"]

    async def report(self, final: bool = True, **changes: str) -> float:
        """Report from the stage, by default as at the end of a drag."""
        report = {"id": f"{self.random.getrandbits(48):x}", "changes": changes, "final": final}
        if poll := self.message["poll"]:
            report |= {"browser": self.link, "round": poll["round"]}
        trigger = WidgetState(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self.stage.id}__events",
            json_trigger_value=json.dumps([{"event": "report", "value": report}]),
        )
        start, settles = time.perf_counter(), final and not poll and "sweep" not in changes
        await self._change(trigger, self.fragment, settles)
        while self.message["answers"] != report["id"]:  # that run was one that a poll had started
            await asyncio.wait_for(self.listen(), PATIENCE)
        return time.perf_counter() - start

    async def _change(
        self, trigger: WidgetState | None = None, fragment: str = "", settles: bool = True
    ) -> float:
        start, before = time.perf_counter(), self.query
        async with asyncio.timeout(PATIENCE):
            await self._rerun(trigger, fragment)
        if settles and self.query == before:
            raise Failure("a change did not reach the address")
        return time.perf_counter() - start

    async def _rerun(self, trigger: WidgetState | None = None, fragment: str = "") -> None:
        assert self.socket
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.fragment_id = self.query, fragment
        state.page_name, state.page_script_hash = self.page, self.page_hash
        state.widget_states.widgets.extend([*self.states.values(), *filter(None, [trigger])])
        await self.socket.send(request.SerializeToString())
        await self.listen()

    async def listen(self) -> None:
        """Take in one run of the script."""
        assert self.socket
        drawn = False
        while True:  # the caller's timeout bounds this
            frame = await self.socket.recv(decode=False)
            self.received += len(frame)
            message = ForwardMsg.FromString(frame)
            match message.WhichOneof("type"):
                case "new_session":
                    self.session = message.new_session.initialize.session_id
                case "navigation":
                    self.page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "delta":
                    drawn |= self._note(message.delta)
                case "script_finished" if message.script_finished in FINISHED:
                    break
        if not drawn:
            raise Failure("a run sent no chart")

    def _note(self, delta: Any) -> bool:
        """Keep what a browser would of an element, and say whether it is a chart."""
        if not (kind := delta.new_element.WhichOneof("type")):
            return False
        element = getattr(delta.new_element, kind)
        if kind == "exception":
            raise Failure(f"the app raised {element.type}")
        if (
            kind == "alert"
            and element.format in (element.ERROR, element.WARNING)
            and "needs the file" not in element.body
        ):
            raise Failure(f"the app said: {element.body}")
        if kind == "bidi_component" and not element.bytes:  # it is not the stage
            return bool(element.component_name == "regviz_chapter")
        if kind == "bidi_component":
            self.stage, self.fragment = element, delta.fragment_id
            self.message = json.loads(element.bytes.partition(b"\n")[0])
            self.message["scene"] = {"banner": self.message["scene"]["banner"]}
        if kind in ("button", "slider", "file_uploader"):
            self.widgets[element.label] = element
        is_new = kind == "slider" and element.id not in {each.id for each in self.states.values()}
        if is_new and element.options:
            value = {"data": [element.options[round(element.default[0])]]}
            self.states[element.label] = WidgetState(id=element.id, string_array_value=value)
        return kind in ("bidi_component", "plotly_chart", "file_uploader")

    async def _fetch(self, paths: list[str]) -> None:
        queue = deque(paths)

        async def drain() -> None:
            reader, writer = await asyncio.open_connection(HOST, self.server.port, limit=2**20)
            try:
                while queue:
                    writer.write(
                        f"GET {queue.popleft()} HTTP/1.1\r\nHost: {HOST}:{self.server.port}\r\n"
                        "Accept-Encoding: gzip, deflate, br, zstd\r\n\r\n".encode()
                    )
                    size = await _discard_reply(reader)
                    self.received += size
            finally:
                writer.close()

        await asyncio.gather(*(drain() for _ in paths[:CONNECTIONS]))


async def _discard_reply(reader: asyncio.StreamReader) -> int:
    """Read a reply without decompressing it, and return the size of its body."""
    status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().strip().split("\r\n")
    if status.split()[1] != "200":
        raise Failure(f"a file came back as {status}")
    if length := dict(line.split(":", 1) for line in lines).get("content-length"):
        return len(await reader.readexactly(int(length)))
    total = 0
    while size := int(await reader.readuntil(b"\r\n"), 16):
        total += len(await reader.readexactly(size + 2)) - 2
    await reader.readexactly(2)
    return total
