"""Having a machine's code translated at once, and seeing how much of a run that covers."""


def translate(machine, run):
    machine.console.translations.start_noting()
    run()
    machine.console.translations.translate_now()


def share_untranslated(machine, run):
    """Of the run's cycles: those that the opcodes' own code ran."""
    noted, start = machine.console._noted, machine.cycles
    noted.untranslated = 0
    run()
    return noted.untranslated / max(machine.cycles - start, 1)
