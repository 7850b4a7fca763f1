"""A visitor who speaks Streamlit's own protocol, as a browser does, but draws nothing and keeps no cache."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import websockets
from serving import OWNER_KEY, Server
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from anchorlens.workspace import owner


class Visitor:
    """Each action returns the seconds until the server's answer had ended."""

    def __init__(self, socket: Any, query: str) -> None:
        self.elements: dict[str, list[Any]] = defaultdict(list)
        self._socket = socket
        self._query = query
        self._page_hash = ""
        self._fragment_of_box: dict[str, str] = {}

    async def open(self, page: str = "") -> float:
        request = BackMsg()
        request.rerun_script.page_name = page
        request.rerun_script.query_string = self._query
        return await self._run(request)

    async def type(self, sentences: Sequence[str]) -> float:
        request = self._on_this_page()
        boxes = [box for box in self.elements["text_input"] if box.label.startswith("Sentence")]
        for box, sentence in zip(boxes, sentences, strict=True):
            request.rerun_script.widget_states.widgets.add(id=box.id, string_value=sentence)
            request.rerun_script.fragment_id = self._fragment_of_box[box.id]
        return await self._run(request)

    async def press(self, label: str) -> float:
        request = self._on_this_page()
        button = next(button for button in self.elements["button"] if button.label.startswith(label))
        request.rerun_script.widget_states.widgets.add(id=button.id, trigger_value=True)
        return await self._run(request)

    async def wait_for_the_model(self) -> None:
        while not any("Model ready" in shown.body for shown in self.elements["markdown"]):
            await asyncio.sleep(1)
            await self.open()

    def cosines(self) -> list[float]:
        """Compare's three figures. Earlier commits show them as metrics."""
        html = "".join(element.body for element in self.elements["html"])
        figures = re.findall(r'class="al-value">([^<]+)', html) or [metric.body for metric in self.elements["metric"]]
        return [float(figure) for figure in figures]

    def errors(self) -> list[str]:
        alerts = [alert.body for alert in self.elements["alert"] if alert.format in (alert.ERROR, alert.WARNING)]
        return alerts + [exception.type for exception in self.elements["exception"]]

    def _on_this_page(self) -> BackMsg:
        request = BackMsg()
        request.rerun_script.page_script_hash = self._page_hash
        request.rerun_script.query_string = self._query
        return request

    async def _run(self, request: BackMsg) -> float:
        began = time.perf_counter()
        await self._socket.send(request.SerializeToString())
        self.elements = defaultdict(list)
        while True:
            message = ForwardMsg.FromString(await self._socket.recv())
            if message.HasField("script_finished") and message.script_finished != message.FINISHED_EARLY_FOR_RERUN:
                return time.perf_counter() - began
            self._take(message)

    def _take(self, message: ForwardMsg) -> None:
        if message.HasField("navigation"):
            self._page_hash = message.navigation.page_script_hash
        element = message.delta.new_element
        if kind := element.WhichOneof("type"):
            self.elements[kind].append(getattr(element, kind))
        if kind == "text_input":
            self._fragment_of_box[element.text_input.id] = message.delta.fragment_id


@asynccontextmanager
async def visiting(server: Server, query: str = "") -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    options = {"subprotocols": ["streamlit"], "max_size": None, "open_timeout": None, "ping_interval": None}
    cookie = {"Cookie": f"{owner.cookie_name(OWNER_KEY)}={OWNER_KEY}"}
    async with websockets.connect(address, additional_headers=cookie, **options) as socket:
        yield Visitor(socket, query)
