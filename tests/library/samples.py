"""Small corpora that tests of several subjects read."""

import re

XML = """<?xml version="1.0" encoding="GB2312"?>
<TEXT>
<sentence><w><NAMEX TYPE="LOCATION">中</NAMEX><NAMEX TYPE="GPE">美</NAMEX>两国</w><w><TIMEX>三月</TIMEX></w></sentence>
<SENTENCE><w><NAMEX TYPE="PERSON">林青</NAMEX></w><w>&amp;</w></SENTENCE>
</TEXT>"""


CONLLU = (
    "# text = and/or / go\n# tags = CONJ PUNCT VERB\n"
    "1-2\tand/or/\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tand/or\t_\tCONJ\tCC\t_\t0\troot\t_\t_\n"
    "2\t/\t_\tPUNCT\t_\t_\t1\tdep\t_\t_\n"
    "2.1\tx\t_\tX\t_\t_\t_\t_\t_\t_\n"
    "3\tgo\t_\tVERB\t_\t_\t1\tdep\t_\t_\n\n"
    "1\tit\t_\tPRON\t_\t_\t0\troot\t_\t_\n"
)


SGM = "<DOC>\n<TEXT>\n青河银\n行开业。他 在北山\n</TEXT>\n</DOC>\n"


def mention(entity, kind, head):
    start = re.sub("<[^>]*>", "", SGM).index(head)
    charseq = f'<charseq START="{start}" END="{start + len(head) - 1}">{head}</charseq>'
    extent = '<extent><charseq START="0" END="0">x</charseq></extent>'
    inner = f'<entity_mention TYPE="{kind}">{extent}<head>{charseq}</head></entity_mention>'
    return f'<entity TYPE="{entity}">{inner}</entity>\n'


APF = (
    '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.dtd">\n<source_file><document>\n'
    + mention("ORG", "NAM", "青河银\n行")
    + mention("GPE", "NAM", "青河")
    + mention("PER", "PRO", "他")
    + mention("FAC", "NAM", "开业")
    + mention("LOC", "NAM", "北山")
    + "</document></source_file>"
)
