"""Replies for the fake model in the roles of an evaluation: the plain prompt and the judge."""


def rival(body="Order 7731.", subject="Hi", *, questions=(), say=""):
    return {"subject": subject, "body": body, "questions": questions, "say": say}


def ruling(yes):
    return {"reason": "So it reads.", "yes": yes}


def grades(fidelity=5, reason="It keeps the facts.", **changes):
    mark = {"reason": reason, "score": 4}
    marks = {"fidelity": mark | {"score": fidelity}, "ambiguity": mark, "quality": mark}
    rulings = {"sendable": ruling(True), "invented": [], "leaked": [], "as_expected": ruling(True)}
    return marks | rulings | changes


def vote(prefer, margin="slight", reason="It reads better."):
    return {"reason": reason, "prefer": prefer, "margin": margin}


def script_evaluation(model):
    model.script("BaselineReply", rival())
    model.script("Grades", grades())
    model.script("Preferred", vote("tie"))
