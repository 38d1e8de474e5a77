"""Use the figures and the practice of a chapter, in the app or in published files."""

from playwright.sync_api import expect

from regviz.exercises import EXERCISES, practice_variants


def figure(page, number):
    found = page.locator("article > figure").nth(number - 1)
    found.scroll_into_view_if_needed()
    found.locator("[data-loaded]").wait_for()
    return found


def shown_variant(page, key):
    """The practice variant whose question is on screen."""
    place = page.evaluate(
        """() => {
          const shown = document.querySelector(".rv-practice h2 + div");
          const { exercises } = JSON.parse(document.getElementById("practice-data").textContent);
          const drawn = (innerHTML) => Object.assign(document.createElement("p"), { innerHTML });
          const places = exercises.map(({ variants }) =>
            variants.findIndex((one) => drawn(one.question).textContent === shown.textContent));
          return Math.max(...places);
        }"""
    )
    return practice_variants(EXERCISES[key])[place]


def answer(page, text):
    page.get_by_label("Your answer").fill(text)
    page.get_by_role("button", name="Check", exact=True).click()
    return expect(page.locator(".rv-reply"))
