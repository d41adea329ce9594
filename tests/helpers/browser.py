"""The page in a real Chromium, which can reach nothing but loopback."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("the page's tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[only_loopback])


class Visitor:
    def __init__(self, browser, address, **options):
        self.context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        self.page = self.context.new_page()
        self.errors, self.requests = [], []
        self.page.on("console", self._note)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("dialog", lambda dialog: self.errors.append(f"a script ran: {dialog.message}"))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(address)

    def _note(self, line):
        # Only a test takes the browser offline, and any number of requests may fail while it is.
        if line.type == "error" and "ERR_INTERNET_DISCONNECTED" not in line.text:
            self.errors.append(line.text)

    @property
    def reply(self):
        return self.page.locator(".reply").last

    def choose(self, assistant):
        expect(self.page.locator("#turns > *").first).to_be_attached()
        if (menu := self.page.locator("#assistant-menu")).is_visible():
            menu.select_option(assistant)
        else:
            self.page.locator("#assistants b").get_by_text(assistant, exact=True).click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def type(self, text):
        expect(self.page.locator("#turns > *").first).to_be_attached()
        self.page.get_by_label("Message", exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def say(self, text):
        expect(self.page.locator("#turns > *").first).to_be_attached()
        answered = self.page.locator(".reply footer")
        before = answered.count()
        self.type(text)
        expect(answered).to_have_count(before + 1)
        expect(self.reply.locator(".prose")).to_have_attribute("data-typeset", "yes")
        return self.reply
