"""How somebody with each emotion is described."""

from pixie.ei.vocabulary import Feeling
from pixie.text.phrases import Words

ADJECTIVES: dict[str, Words] = {
    Feeling.ENTHUSIASM: Words("enthusiastic", "begeistert"),
    Feeling.JOY: Words("cheerful", "fröhlich"),
    Feeling.GRATITUDE: Words("grateful", "dankbar"),
    Feeling.CONTENTMENT: Words("content", "zufrieden"),
    Feeling.STRESS: Words("stressed", "angespannt"),
    Feeling.UNCERTAINTY: Words("unsure", "unsicher"),
    Feeling.SURPRISE: Words("surprised", "überrascht"),
    Feeling.WONDER: Words("puzzled", "verwundert"),
    Feeling.DESPAIR: Words("desperate", "verzweifelt"),
    Feeling.SADNESS: Words("sad", "traurig"),
    Feeling.FRUSTRATION: Words("frustrated", "frustriert"),
    Feeling.DISAPPOINTMENT: Words("disappointed", "enttäuscht"),
    Feeling.RAGE: Words("furious", "wütend"),
    Feeling.ANGER: Words("annoyed", "verärgert"),
    Feeling.HOPE: Words("hopeful", "hoffnungsvoll"),
    Feeling.CURIOSITY: Words("curious", "neugierig"),
}
