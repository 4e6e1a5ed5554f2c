"""Words that are left out of every text, and words that are common in any field's abstracts."""

# Only words that cannot be a subject: "fire", "work" and "novel" are counted like any other.
STOP_WORDS = frozenset(
    """
    about above achieve achieved achieves achieving across additionally after again against all
    almost along already also although always am among an and another any are around as at based
    be because become becomes been before being below besides between beyond both but by can
    cannot compared could demonstrate demonstrated demonstrates despite did do does done down due
    during each eg either else enable enables enabling enough especially etc even ever every
    existing extensive few for found from further furthermore given had has have having he hence
    her here his how however ie if in indeed instead interested into introduce introduced
    introduces is it its itself just least less leverages leveraging like made many may me might
    more moreover most mostly much must my namely neither never nevertheless no nor not now of off
    often on once one only onto or other others otherwise our out outperform outperforming
    outperforms over own particular particularly per presented presents propose proposed proposes
    provide provided provides rather recent recently same several she should show showed showing
    shown shows significant significantly since so some specifically still such suggest suggests
    than that the their them themselves then there thereby therefore these they this those though
    through throughout thus to together too toward towards under until up upon us used using
    various very via was we well were what when where whereas whether which while who whom whose
    why will with within without would yet you your
    """.split()  # noqa: SIM905
)

# German, French and Spanish. Some are English words or acronyms, such as "die" and "ALS".
FOREIGN_STOP_WORDS = frozenset(
    """
    als auch auf aus bei das dass dem den der des die diese dieser durch ein eine einem einen einer
    eines für im ist mit nach nicht oder sich sie sind über und von werden wie wir wird wurde
    wurden zu zum zur
    avec cette con dans de del du el en est et la las le les los nous para por pour que sur un una
    une
    """.split()  # noqa: SIM905
)

# Roughly what share of abstracts holds each word. It stands in for a background on the first day.
COMMON_WORDS = {
    0.25: """
        analysis approach data first framework high large learning method model new novel paper
        performance present problem result study system task time two use work
    """,
    0.1: """
        accuracy address algorithm application art associated available benchmark better challenge
        code complex conclusion condition consistent control critical current dataset design
        different effect effective efficient evaluate evaluation experiment experimental feature
        find finding function general group important improve improvement including increase
        information key language level limited low multi multiple network neural non number
        potential process quality range rate real remain research scale set setting single specific
        state strategy strong structure test three training type world
    """,
    0.04: """
        ability able account accurate activity adaptive additional advance aim allow alternative
        analyze applied apply architecture area assess assessment average aware background baseline
        behavior benefit best broad build called capability capture case challenging change class
        combine combining common comparison competitive complexity component comprehensive
        computational conduct conducted consider consistently constraint context conventional core
        cost cross crucial deep derive describe detail determine develop developed development
        difference difficult direct direction directly distinct distribution diverse domain driven
        dynamic effectively effectiveness efficiency empirical employ end enhance environment error
        essential establish estimate evaluated evidence examine example exhibit explicit explore
        extend face factor field finally fine focus following form four free full fully fundamental
        future gain gap generate generated generation global goal good help higher highlight highly
        human identified identify impact implementation improved improving include increased
        increasing increasingly indicate individual input insight integrate interaction investigate
        issue knowledge known lack lead leading learn limit limitation local long lower machine main
        maintaining major make making mean measure mechanism metric modeling module natural need
        objective observed obtain obtained offer open optimal optimization order output overall
        parameter part pattern perform performed point possible practical practice predict
        prediction previous primary principle prior produce promising property prove purpose
        question reduce reduced reducing reduction related relationship relative relevant reliable
        rely report representation require requiring respectively response resulting reveal review
        robust role sample scenario second self sequence similar simple size small solution source
        space stage standard step substantial substantially success superior support target
        technique term theoretical theory tool total traditional trained typically underlying
        understanding unified validate value view way wide widely year yield
    """,
}

# So many researchers bear each of these that even a full name does not tell one of them.
COMMON_SURNAMES = frozenset(
    """
    bai cai cao chan chang chen cheng chou cui dai deng ding dong du fan fang feng fu gao gong gu
    guo han hao he hou hsu hu huang ji jia jiang jin kong lai lam lei li liang liao lin liu long lu
    luo lv lyu ma mao meng ng niu pan peng qi qian qin qiu ren shao shen shi song su sun tan tang
    tao tian wan wang wei wen wong wu xia xiao xie xiong xu xue yan yang yao ye yi yin yu yuan zeng
    zhang zhao zheng zhong zhou zhu zou
    cho choi hong hwang jang jeong jung kang kim kwon lee lim oh park seo shin yoon
    le nguyen pham tran ito kobayashi nakamura sato suzuki takahashi tanaka watanabe yamamoto
    agarwal ahmad ahmed ali das gupta hassan islam jain khan kumar patel rahman shah sharma singh
    anderson brown davis johnson jones martin miller smith taylor williams wilson
    fernandez garcia gonzalez lopez martinez muller oliveira perez rodriguez santos schmidt silva
    """.split()  # noqa: SIM905
)
