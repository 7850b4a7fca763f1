"""A connection that holds the server's answer back, as a crowded network does."""

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from support.browser import settle


class SlowConnection:
    """Make it before the page is opened."""

    def __init__(self, page):
        self.page = page
        self.is_holding = False
        self.held = []
        page.route_web_socket("**/_stcore/stream", self._connect)

    def do_both(self, first, second):
        """The second action comes after the server has answered the first, and before the browser knows."""
        self.is_holding = True
        first()
        while not any(ForwardMsg.FromString(message).HasField("script_finished") for message in self.held):
            self.page.wait_for_timeout(50)
        second()
        while self.held:
            self.browser_side.send(self.held.pop(0))
        self.is_holding = False
        settle(self.page)

    def _connect(self, browser_side):
        self.browser_side = browser_side
        browser_side.connect_to_server().on_message(self._pass_on)

    def _pass_on(self, message):
        if self.is_holding:
            self.held.append(message)
        else:
            self.browser_side.send(message)
