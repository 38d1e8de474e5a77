"""The `regviz` command: `streamlit run` on the app, `publish` or `quiz`."""

import signal
import sys
from pathlib import Path


def app_script() -> Path:
    """Find app.py: inside the package when it came from a wheel, beside it in a checkout.

    In both places the .streamlit folder lies next to it, which is how Streamlit finds the theme.
    """
    package = Path(__file__).resolve().parent
    bundled = package / "_app" / "app.py"
    return bundled if bundled.is_file() else package.parent / "app.py"


def main() -> None:
    """Start the app, passing the command's flags on to `streamlit run`."""
    if sys.argv[1:2] in (["publish"], ["quiz"]):
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up
        if sys.argv[1] == "quiz":
            from regviz.quiz import command as quiz

            sys.exit(quiz.main(sys.argv[2:]))
        from regviz.publish import command as publish

        sys.exit(publish.main(sys.argv[2:], app_script().parent))
    from streamlit.web import cli as streamlit_cli

    streamlit_cli.main(["run", str(app_script()), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
