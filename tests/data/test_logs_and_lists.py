import pytest

from bandit_tui.datafiles.shapes import ArmList

LOG = {"arm_column": "arm", "reward_column": "reward"}
BY_POSITION = {"arm_column": "1", "reward_column": "2"}
NAMED = ("Video", "Text")
UNNAMED = ("Arm 1", "Arm 2")


def logged(log):
    return [(name, rewards.tolist()) for name, rewards in zip(log.names, log.rewards, strict=True)]


def test_each_arm_of_a_log_keeps_its_rewards_in_order(read):
    log = read("user,Arm,Reward\n1,new,yes\n2,old,FALSE\n3,NEW,no\n4,old,\n5,gone,NA\n6,new,2.5\n", **LOG)
    assert logged(log) == [("new", [1, 0, 2.5]), ("old", [0])]
    assert (log.low, log.high) == (0, 2.5)
    for part in (
        "2 arms and 4 rewards",
        "visitor: 'user'",
        "lines 5, 6 (no reward)",
        "'gone'",
        "'new' and 'NEW'",
    ):
        assert part in log.report


def test_numbered_arms_are_sorted(read):
    assert logged(read("arm,reward\n10,1\n2.0,0\n2,1\n", **LOG)) == [("2", [0, 1]), ("10", [1])]


def test_case_tells_codes_apart(read):
    assert read("arm,reward\naB3x,1\nAb3x,0\n", **LOG).names == ("aB3x", "Ab3x")


def test_a_log_without_a_header_is_read_by_position(read):
    log = read("Ad 1,1\nAd 2,0\nAd 1,0\n", **BY_POSITION)
    assert logged(log) == [("Ad 1", [1, 0]), ("Ad 2", [0])]


def test_a_log_without_a_header_keeps_first_rows_that_hold_no_digit(read):
    log = read("new,no\nold,no\nnew,yes\nold,no\n", **BY_POSITION)
    assert logged(log) == [("new", [0, 1]), ("old", [0, 0])]
    assert "line 1 (no reward)" in read("new,NA\nold,1\nnew,0\n", **BY_POSITION).report


def test_a_header_of_unknown_words_is_named_in_the_report(read):
    assert "(arms: 'Pop-up'; means: 'high')" in read("Pop-up,high\nVideo,0.9\nText,0.25\n").report


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("arm,reward\nA,1\nB,0\n", "--arm-column arm --reward-column reward"),
        ("round,action,reward\n1,0,1\n2,1,0\n3,1,1\n", "--arm-column action --reward-column reward"),
        (
            "Landing page,Converted\nnew,1\nold,0\nnew,0\n",
            "--arm-column 'Landing page' --reward-column Converted",
        ),
        ("date,group,score\n2024-01-01,A,3\n2024-01-01,B,4\n2024-01-02,A,5\n", "--arm-column group"),
        ("userId,movieId,rating\n1,31,2.5\n1,1029,3\n", "--arm-column"),
        ("visit,group,revenue\n1,0,10.5\n2,1,0\n3,1,7\n", "--arm-column group"),
        ("price,sold\n5,1\n10,0\n5,1\n", "--reward-column sold"),
        ("bras,gain\n" + "0,1\n1,0\n2,1\n" * 4, "--arm-column"),
        ("1,1\n2,0\n" * 6, "--arm-column"),
        ("A,1\nB,0\nA,0\n", "--arm-column 1"),
    ],
)
def test_a_log_is_never_played_as_a_table(refusal, text, flags):
    message = refusal(text)
    assert "looks like a log" in message and flags in message


def test_among_many_codes_an_amount_is_offered_as_the_reward_and_no_identifier_is(refusal):
    rows = (
        f"{n // 20},{'SML'[n // 20]},{n // 4},{n // 4 % 7},{n % 3},{170 + 37 * n % 50}" for n in range(60)
    )
    message = refusal("MarketID,Size,ShopID,Age,Promotion,Sales\n" + "\n".join(rows))
    assert "--arm-column Promotion --reward-column Sales" in message
    assert "--reward-column MarketID" not in message and "--reward-column ShopID" not in message


def test_a_web_page_that_was_saved_in_place_of_the_file_is_named_as_one(refusal):
    assert "web page" in refusal("\n\n<!DOCTYPE html>\n<html>\n<td>1,0</td>\n</html>\n")


@pytest.mark.parametrize(
    ("text", "options", "names"),
    [
        ("0.9\n0.25\n", {}, UNNAMED),
        ("0,9\n0,25\n", {}, UNNAMED),
        ("90%\n25%\n", {}, UNNAMED),
        ("0.9,\n0.25,\n", {}, UNNAMED),
        ("Homework 3\n\n0.9\n0.25\n", {}, UNNAMED),
        ("# instance 1\n0.9\n0.25\n", {}, UNNAMED),
        ("MEAN\n0.9\n0.25\n", {}, UNNAMED),
        ("Click probability\n0,9\n0,25\n", {}, UNNAMED),
        (",mean\n0,0.9\n1,0.25\n", {}, UNNAMED),
        ("mean,sd\n0.9,0.1\n0.25,0.1\n", {}, UNNAMED),
        ("arm,p\n7,0.9\n8,0.25\n", {}, ("7", "8")),
        ("1 0.9\n2 0.25\n", {}, UNNAMED),
        ("id,p\n1,0.9\n2,0.25\n", {}, UNNAMED),
        ("id,value\nVideo,0.9\nText,0.25\n", {}, NAMED),
        ("Video,0.9\nText,0.25\n", {}, NAMED),
        ("T,0.9\nF,0.25\n", {}, ("T", "F")),
        ("Video 0.9\nText 0.25\n", {}, NAMED),
        ("Ads of May,\nVideo,0.9\nText,0.25\n", {}, NAMED),
        ("X,Y\nA,0.9\nB,0.25\n", {"header": True}, ("A", "B")),
        ("Sorte;Quote\nVideo;0,9\nText;0,25\n", {}, NAMED),
        ("id,name,CTR (%)\n1,Video,90\n2,Text,25\n", {}, NAMED),
        ("name,mean\nVideo,0.9\nVideo,0.25\n", {}, ("Video", "Video")),
        ("name,mean\nGood,0.9\nAverage,0.25\n", {}, ("Good", "Average")),
        ("name,mean\nVideo,0.9\nTotal Recall,0.25\n", {}, ("Video", "Total Recall")),
        ("name,mean\n[red],0.9\n# 2,0.25\n", {}, ("[red]", "# 2")),
        ('name,mean\n"a, b; c",0.9\n5" screen,0.25\n', {}, ("a, b; c", '5" screen')),
        ("ad,clicks,impressions\nVideo,9,10\nText,1,4\nTotal,10,14\n", {}, NAMED),
        ("ad,clicks,impressions\nVideo,9,10\nText,1,4\n,10,14\n", {}, NAMED),
        ('ad,clicks,impressions\nVideo,900,"1,000"\nText,1,4\n', {}, NAMED),
        ("ad,wins,losses\nVideo,9,1\nText,1,3\n", {}, NAMED),
        ("Video,9,10\nText,1,4\n", {}, NAMED),
        ("date,ad,clicks,views\n1/1/24,Video,5,5\n1/1/24,Text,1,4\n1/2/24,Video,4,5\n", {}, NAMED),
        ("x,k,m\nVideo,9,10\nText,1,4\n", {"reward_column": "k", "trials_column": "m"}, NAMED),
        ("x,y,z\nVideo,3,0.9\nText,4,0.25\n", {"mean_column": "z"}, NAMED),
    ],
)
def test_lists_of_arms(read, text, options, names):
    arms = read(text, **options)
    assert isinstance(arms, ArmList)
    assert (arms.names, arms.means, arms.low, arms.high) == (names, (0.9, 0.25), 0, 1)


def test_one_column_can_be_read_either_way(read):
    assert read("0.9\n0.25\n", columns=("1",)).cells.tolist() == [[0.9], [0.25]]
    assert read("1\n0\n", mean_column="1").means == (1, 0)


@pytest.mark.parametrize(
    ("text", "options", "part"),
    [
        ("0.9\n1.5\n", {}, "line 2, column 1: 1.5 is outside the range 0 to 1"),
        ("name,mean\nA,0.5\nB,\n", {}, "line 3, column 'mean'"),
        ("name,mean\nA,high\nB,0.5\nC,0.1\n", {}, "line 2, column 'mean': 'high'"),
        ("name,mean\nA,0.5\nB,high\nC,0.1\n", {}, "line 3, column 'mean': 'high'"),
        ("A,0.5\nB,high\nC,0.1\n", {}, "line 2, column 2: 'high'"),
        ("A,high\nB,0.5\nC,0.1\n", {"header": False}, "line 1"),
        ("Video,NA\nText,0.5\nPop-up,0.1\n", {}, "line 1, column 2: this arm's number is missing"),
        ("A,high\nB,0.5\nC,0.1\n", {}, "line 1: 'A, high' may be a header"),
        ("Ad 1,high\nAd 2,0.5\n", {}, "line 1: 'Ad 1, high' may be a header"),
        ("Video,O.9\nText,0.5\n", {}, "line 1: 'Video, O.9' may be a header"),
        ("Video,-\nText,0.5\n", {}, "line 1: 'Video, -' may be a header"),
        ("new,oops\nold,1\nnew,0\n", BY_POSITION, "line 1: 'new, oops' may be a header"),
        ("2024-01-01,x,y\n2024-01-02,0,1\n2024-01-03,1,0\n", {}, "may be a header or a row of data"),
        ("a,b\n1,0\n1\n", {}, "line 3: '1' has 1 cell"),
        ("name,x,y\nA,0.5,0.1\nB,0.2,0.3\n", {}, "--mean-column"),
        ("ad,clicks,views\nA,5,4\n", {}, "line 2, column 'clicks': 1.25 is outside"),
        ("ad,clicks,views\nTea,1,4\n,2,9\nJam,0,7\n", {}, "line 3: the arm has no name"),
        ("name,mean\nTea,0.1\n,0.2\nJam,0.4\n", {}, "line 3: the arm has no name"),
        ("arm,reward\nA,1\n,0\nB,1\n", LOG, "line 3: the arm has no name"),
        ("arm,reward\nA,won\nB,lost\n", LOG, "line 2, column 'reward': 'won'"),
        ("arm,reward\nA,1\nB,maybe\n", LOG, "line 3, column 'reward': 'maybe'"),
        ("arm,reward\nA,1\nB,7\n", {**LOG, "range": (0, 5)}, "line 3, column 'reward': 7"),
        ("arm,rewards\nA,1\n", LOG, "Did you mean 'rewards'?"),
        ("arm,reward\nA,1\nA,0\n", {"arm_column": "arm"}, "--reward-column reward"),
    ],
)
def test_refusals(refusal, text, options, part):
    assert part in refusal(text, **options)
