GENERATORS = {}
def excuse(outcome, trial, report):
    return None
