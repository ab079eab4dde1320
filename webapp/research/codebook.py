"""What each exported column means. An export has these columns, in this order."""

EDITS = {
    "finished_at": "When the text was finished or uploaded, in UTC.",
    "draft": "The draft's id, or a random id for a study's answer or an uploaded pair.",
    "language": "The language written in.",
    "item": "The Wikidata item.",
    "kind": "person, place, taxon, work or other.",
    "editor": "A pseudonym, the same for all of one editor's rows.",
    "model": "The model that wrote the sentence. Empty where a study showed none.",
    "study": "The study's id. Empty for everyday editing.",
    "generated": "The sentence. Empty if there was none.",
    "edited": "The editor's text.",
    "score": "The share of the sentence's tokens that lie in tiles. Empty without a sentence.",
    "category": "WD, PD or ND.",
    "unmodified": "Content Translation's measure: the longest common subsequence of tokens over the longer text.",
    "method": "The version of the scoring method.",
    "wording": "Which wording was taken, from 0. Empty if none was, and then `generated` is the first.",
    "revision": "The number of the draft's last finished revision.",
    "seconds": "Time on task, in a study.",
}

TABLE = {
    "group": "The language, model, study, kind or month compared.",
    "edits": "Finished edits.",
    "scored": "Those with a sentence behind them. Shares and means are over these.",
    "declined": "Those for which the generator declined to write.",
    **{
        f"{category.lower()}{suffix}": meaning.format(category)
        for category in ("WD", "PD", "ND")
        for suffix, meaning in {
            "": "The number of {} edits.",
            "_share": "The share of {} edits.",
            "_low": "The lower end of the {} share's 95% Wilson interval.",
            "_high": "The upper end of the {} share's 95% Wilson interval.",
        }.items()
    },
    "mean_score": "The mean of `score`.",
    "mean_unmodified": "The mean of `unmodified`.",
}

ANSWERS = {
    "study": "The study's id.",
    "language": "The sentence's language.",
    "participant": "A pseudonym.",
    "experience": "newcomer, reader, occasional or regular. Empty for uploaded ratings.",
    "task": "The sentence's number, as an uploaded file gave it.",
    "source": "The condition: a model's id, none, wikipedia or news, or what an upload called it.",
    "item": "The Wikidata item, if the sentence is about one.",
    "sentence": "The sentence shown.",
    "criterion": "fluency; appropriateness; present:N and contradicted:N for the Nth triple; added; or reuse.",
    "fact": "The property and value that present:N or contradicted:N is about.",
    "value": "The rating, 1 for yes and 0 for no, the count of added facts, or the reuse score.",
    "seconds": "From showing the task to its answer. Empty if that was 20 minutes or more.",
}
