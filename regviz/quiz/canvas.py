"""Homework as a QTI 1.2 quiz for Canvas: a group for each exercise, from which it picks one."""

import io
import xml.etree.ElementTree as ET
import zipfile

from regviz.exercises.question import TOLERANCE, Question, as_mathjax, html, number
from regviz.quiz.homework import Homework, add, decimal, question_html, xml_file

TITLE = "Regression homework"


def write(homework: Homework) -> bytes:
    """canvas.zip. Canvas ignores the settings unless their folder is named as the quiz is."""
    name = homework.name
    questions, settings = f"{name}/{name}.xml", f"{name}/assessment_meta.xml"
    files = {
        "imsmanifest.xml": _manifest(name, questions, settings),
        questions: _assessment(name, homework),
        settings: _settings(name, len(homework.variants)),
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path, root in files.items():  # with no date, the same quiz gives the same bytes
            archive.writestr(zipfile.ZipInfo(path), xml_file(root), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _manifest(name: str, questions: str, settings: str) -> ET.Element:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    root = ET.Element("manifest", identifier=f"{name}-manifest", xmlns=namespace)
    resources = add(root, "resources")
    quiz = add(resources, "resource", identifier=name, type="imsqti_xmlv1p2")
    add(quiz, "file", href=questions)
    add(quiz, "dependency", identifierref=f"{name}-settings")
    kind = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    other = add(resources, "resource", identifier=f"{name}-settings", type=kind, href=settings)
    add(other, "file", href=settings)
    return root


def _settings(name: str, points: int) -> ET.Element:
    root = ET.Element("quiz", identifier=name, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    add(root, "title", TITLE)
    add(root, "quiz_type", "assignment")
    add(root, "points_possible", f"{points:.1f}")
    add(root, "allowed_attempts", "1")
    # An early student could pass on a worked solution, so the lecturer decides when results show.
    add(root, "hide_results", "always")
    return root


def _assessment(name: str, homework: Homework) -> ET.Element:
    root = ET.Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    outer = add(add(root, "assessment", ident=name, title=TITLE), "section", ident="root_section")
    for exercise, questions in homework.variants.items():
        group = add(outer, "section", ident=f"{name}-{exercise.key}", title=exercise.title)
        selection = add(group, "selection_ordering/selection")
        add(selection, "selection_number", "1")
        add(selection, "selection_extension/points_per_item", "1.0")
        for place, question in enumerate(questions, 1):
            ident, title = f"{name}-{exercise.key}-{place}", f"{exercise.title}, variant {place}"
            _fill_item(add(group, "item", ident=ident, title=title), question)
    return root


def _fill_item(item: ET.Element, question: Question) -> None:
    metadata = add(item, "itemmetadata/qtimetadata")
    for label, entry in (("question_type", "numerical_question"), ("points_possible", "1.0")):
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)
    presentation = add(item, "presentation")
    add(presentation, "material/mattext", question_html(question), texttype="text/html")
    response = add(presentation, "response_str", ident="r", rcardinality="Single")
    add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer")
    _fill_marking(add(item, "resprocessing"), round(question.answer, 4))
    mistakes = (f"If you got ${number(value)}$: {why}" for why, value in question.mistakes.items())
    feedback = {"general_fb": question.solution, "general_incorrect_fb": list(mistakes)}
    for ident, paragraphs in feedback.items():
        holder, content = add(item, "itemfeedback", ident=ident), html(paragraphs, as_mathjax)
        add(holder, "flow_mat/material/mattext", content, texttype="text/html")


def _fill_marking(marking: ET.Element, answer: float) -> None:
    """Canvas gives full marks for any numerical condition, so only the right answer has one."""

    def add_feedback_condition(ident: str) -> None:
        condition = add(marking, "respcondition", **{"continue": "Yes"})
        add(condition, "conditionvar/other")
        add(condition, "displayfeedback", feedbacktype="Response", linkrefid=ident)

    add(
        marking, "outcomes/decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100"
    )
    add_feedback_condition("general_fb")
    right = add(marking, "respcondition", **{"continue": "No"})
    either = add(right, "conditionvar/or")
    add(either, "varequal", decimal(answer), respident="r")
    within = add(either, "and")
    add(within, "vargte", decimal(answer - TOLERANCE), respident="r")
    add(within, "varlte", decimal(answer + TOLERANCE), respident="r")
    add(right, "setvar", "100", action="Set", varname="SCORE")
    add_feedback_condition("general_incorrect_fb")
