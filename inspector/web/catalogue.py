"""The catalogue of findings, to which every finding on the page leads."""

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from inspector.catalogue import BOX_TITLES, entries, topics
from inspector.web.workspace import workspace

blueprint = Blueprint("catalogue", __name__)


@blueprint.get("/findings")
def findings() -> str:
    return render_template("catalogue/page.html", topics=topics(), box_titles=BOX_TITLES)


@blueprint.get("/findings/<code>/example")
def example(code: str) -> ResponseReturnValue:
    case = next((entry.case for entry in entries() if entry.code == code), None)
    if case is None:
        abort(404, "No finding with an example has that code.")
    token = f"example-{code}"
    workspace().opened[token] = case
    return redirect(url_for("page.page", open=token))
