"""The CPU of links to built-in data: some known to be hard, and many seeded random ones."""

import time
from collections.abc import Iterator
from random import Random

import regviz
from benchmarks.report import Failure, Options, Row, seconds, size
from regviz.core.checks import Refusal
from regviz.experiment import Experiment
from regviz.figures.views import scene_of
from regviz.scenario import links
from regviz.scenario.pages import PAGES
from regviz.stage.payload import encode
from regviz.ui import host

HARD = (
    "data?model=softmax&source=iris&degree=10",
    "noise?tab=repeats&model=probit&n=1000&repeat=sample",
    "data?model=softmax&classes=6&n=10000&degree=3&tab=complexity",
    "data?model=softmax&classes=6&n=10000&noise=0.1&degree=10",
    # Seven fits of classes that nearly separate, on raw powers: the slowest kind of link known.
    "redundancy?tab=reference&model=softmax&classes=6&n=10000&noise=0.1&degree=10&standardize=0&l2=1e-9&seed=7",
)
CHOICES = {
    "source": ["simulated"] * 6 + ["iris", "penguins", "tips"],
    "model": ["linear", "logistic", "softmax", "softmax", "laplace", "huber", "probit", "poisson"],
    "features": [1, 2],
    "classes": [2, 3, 6],
    "n": [5, 30, 100, 1000, 10_000],
    "noise": [0, 0.1, 1, 1, 5],
    "seed": range(100),
    "holdout": [0, 0, 0.3],
    "degree": [1, 1, 1, 2, 5, 8, 10],
    "l2": [0, 0, 0, 1e-6, 0.1],
    "l1": [0, 0, 0, 1e-5, 0.05],
    "standardize": [0, 1, 1, 1],
    "optimizer": ["gd", "gd", "adam", "newton"],
    "batch": [0, 0, 0, 8],
    "steps": [200, 2000],
    "repeat": ["labels", "sample"],
    "vary": ["l2", "l1", "degree"],
}


def random_link(random: Random) -> str:
    page, tab = random.choice([(page, tab) for page, tabs in PAGES.items() for tab in tabs])
    query = {key: random.choice(values) for key, values in CHOICES.items()}
    if query["source"] != "simulated":
        query["model"] = (
            random.choice(["linear", "huber", "laplace"])
            if query["source"] == "tips"
            else "softmax"
        )
    return f"{page}?tab={tab}&" + "&".join(f"{key}={value}" for key, value in query.items())


def cpu(link: str) -> float:
    """With nothing cached, from the link to the scene as it is sent."""
    page, query = links.split(link)
    experiment = Experiment(links.read(query, page)[0])
    start = time.process_time()
    try:
        encode(scene_of(page, experiment))
    except Refusal as refusal:
        if any("sample" in offer for offer in refusal.offers.values()):
            raise Failure(f"{link} was refused as too much work: {refusal}") from refusal
    except regviz.InputError:  # such as a view that does not suit the data
        pass
    return time.process_time() - start


def run(options: Options) -> Iterator[Row]:
    host.tune()  # as in the server
    for link in ("data?source=penguins", "data?source=iris", "data?model=laplace&n=4"):
        cpu(link)  # imports
    spent = cpu("?source=digits")
    yield Row("CPU for `/?source=digits`", seconds(spent), target="≤ 1 s", met=spent <= 1)
    sent = len(encode(scene_of("", Experiment(links.read({"source": "digits"})[0]))))
    yield Row("Its scene", size(sent), target="< 1 MB", met=sent < 1e6)
    for link in HARD:
        spent = cpu(link)
        yield Row(f"CPU for `/{link}`", seconds(spent))
    random = Random(0)
    times = {
        link: cpu(link) for link in (random_link(random) for _ in range(options.count(300, 10)))
    }
    ranked = sorted(times, key=times.__getitem__)
    yield Row(f"{len(times)} random requests: the median", seconds(times[ranked[len(ranked) // 2]]))
    yield Row(f"The slowest of them: `/{ranked[-1]}`", seconds(times[ranked[-1]]))
