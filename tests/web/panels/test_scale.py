from docimo.web.panels.models import Panel


def test_percentages_in_cells_and_words_are_on_the_panels_scale():
    scale = Panel(word_lines="good | 70-80%", worst=0, best=100).scale
    assert (scale.read("95%")[:2], scale.read("good")[:2]) == ((95, 95), (70, 80))
