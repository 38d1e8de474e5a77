"""The handwritten digits, on a phone."""


def inked(tab, panel):
    """The share of a chart that has any colour."""
    pixels = tab.pixels(panel)
    return (pixels.max(axis=2) - pixels.min(axis=2) > 40).mean()


def test_a_student_plays_the_digits_shifts_them_and_draws_one(phone):
    phone.open("?source=digits")
    assert inked(phone, "templates") == 0
    sent = len(phone.frames)
    phone.button("Play").click()
    phone.wait_past_step(25)
    assert len(phone.frames) == sent
    phone.click("Pause")
    assert inked(phone, "templates") > 0.1
    assert phone.number("test accuracy") > 90

    phone.turn_to("Softmax redundancy")
    before, loss = phone.pixels("templates"), phone.loss
    phone.swipe(phone.spot("psi", 0.05, 0.2), phone.spot("psi", 0.55, 0.2))
    assert phone.query["picture"] == "painted"
    assert (phone.pixels("templates") != before).mean() > 0.02
    assert abs(phone.loss - loss) < 1e-12

    phone.turn_to("Your data")
    phone.view("Predict")
    corner = phone.spot("pad", 0.5, 0.15)
    phone.swipe(phone.spot("pad", 0.15, 0.15), corner)
    phone.swipe(corner, phone.spot("pad", 0.28, 0.9))
    assert phone.readout("predicted") == "7"
