"""Reports from ad and analytics tools, and files that more than one reading fits."""

import numpy as np
import pytest

from bandit_tui import Run, load_scenario
from bandit_tui.datafiles.reader import read_data
from bandit_tui.datafiles.shapes import AmbiguousData, Reading

COUNTS = "ad,clicks,views|"


def lines(text):
    return text.replace("|", "\n") + "\n"


@pytest.mark.parametrize(
    "text",
    [
        COUNTS + "Tea,4,40|Jam,3,60|Insgesamt,7,100",
        COUNTS + "合計,7,100|Tea,4,40|Jam,3,60",
        COUNTS + "Tea,4,40|Razem,7,100|Jam,3,60",
        COUNTS + "Tea,4,40|Jam,3,60|Totale account,7,100|Totale campagne,7,100",
        COUNTS + "Total,70,900|Tea,4,40|Jam,3,60",
        COUNTS + "Tea,1,10|Tea,3,30|Somme Tea,4,40|Jam,1,20|Jam,2,40|Somme Jam,3,60|Somme,7,100",
        COUNTS + ",7,100,Grand total|Tea,4,40|Jam,3,60",
        COUNTS + "Tea,4,40|Jam,3,60|Oil,0,0",
        COUNTS + "Tea,4,30|Tea,,10|Tea,,|Tea,NA,5|Jam,3,60",
        COUNTS + "Tea,2,1|Tea,2,39|ad,clicks,views|Jam,3,60",
        "Report|Status,Campaign,Impr.,Clicks|On,Tea,40,4|Off,Jam,60,3|Total: Search, --,40,4",
        "Campaign name,Ad name,Clicks,Sessions|May,Tea,4,40|May,Jam,1,20|May,Jam,2,40",
        "ad,clicks,views,CTR|Tea,4,40,0.9|Jam,3,60,0.8",
        "ad,views,clicks,conversions,CTR|Tea,40,4,1,10|Jam,60,3,2,5",
        "Anzeige;Aufrufe;Klicks;CTR|Tea;40;4;10,0|Jam;60;3;5,0",
        "ad,clicks,views,sessions|Tea,4,40,3|Jam,3,60,2",
        "ad,wins,losses,win rate|Tea,1,9,10|Jam,1,19,5",
        "ad,clicks,n|Tea,4,40|Jam,3,60",
    ],
)
def test_a_report_gives_each_arms_own_counts(read, text):
    arms = read(lines(text))
    assert (arms.names, arms.means) == (("Tea", "Jam"), (0.1, 0.05))


@pytest.mark.parametrize(
    "text",
    [
        COUNTS + "Ad 1,1,10|Ad 2,2,20|Ad 3,3,30",
        COUNTS + "Total,1,10|Shell,2,20|Esso,9,40",
        COUNTS + "Tea,1,10|Jam,1,10|Oil,1,10",
        COUNTS + "Tea,1,10|Jam,2,20|Oil,3,30|Total,6,60",
        "name,mean,notes|Tea,0.1,Total: unknown|Jam,0.2,|Oil,0.4,",
        "name,mean|T,0.5|F,0.3|GE,0.2",
        "name,mean|Tea,0.1|Jam,0.2|Oil,0.3",
        "name,mean|Shell,0.1|Total,0.2|Esso,0.4",
    ],
)
def test_an_arm_is_not_taken_for_a_total(read, text):
    assert len(read(lines(text)).names) == 3


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("action,loss,probability|1,1,.5|2,0,.5|1,0,.5|2,0,.5", Reading("action", "loss", minimise=True)),
        ("81,7,4,990000900|12,8,3,990000100|55,7,5,990000500", Reading("2", "3")),
        ("size,offer,sales|S,1,3.5|L,2,4.5|S,2,2.5|L,1,5.5", Reading("offer", "sales")),
        (
            "ad,views,clicks,conversions|Tea,40,4,1|Jam,60,3,2",
            Reading("ad", "conversions", trials_column="views"),
        ),
        (
            "shop,day,clicks,views,town|X,1,1,9,P|X,2,1,9,Q|Z,3,2,9,P",
            Reading("town", "clicks", trials_column="views"),
        ),
        ("page,hits,share|/tea,6,0.6|/jam,4,0.3", Reading("page", mean_column="share")),
        ("0,1,2|3,5,4|2,2,1", Reading(header=False)),
        ("A;B|1.234;7", Reading(decimal="comma")),
    ],
)
def test_an_ambiguous_file_lists_readings_that_settle_it(tmp_path, text, wanted):
    (path := tmp_path / "data.csv").write_text(lines(text))
    with pytest.raises(AmbiguousData, match=r"data\.csv: ") as caught:
        read_data(path, Reading())
    assert wanted in caught.value.candidates
    assert str(caught.value).count("\n") == len(caught.value.candidates)
    assert read_data(path, wanted).names


def test_the_report_names_each_column_with_its_role(read):
    report = read(lines(COUNTS + "Tea,4,40|Jam,3,60")).report
    assert "(arms: 'ad'; successes: 'clicks'; trials: 'views')" in report


@pytest.mark.parametrize("text", ["arm,paid|A,Y|B,N|A,N", "arm\tpaid|A\tt|B\tf|A\tf", "A::1|B::0|A::0"])
def test_a_log_of_letters_or_with_double_colons(read, text):
    log = read(lines(text), arm_column="1", reward_column="2")
    assert [rewards.tolist() for rewards in log.rewards] == [[1, 0], [0]]


def test_a_code_for_no_reward_is_suggested_and_then_honoured(read, refusal):
    text = lines("4.5,99|99.0,-2|?,1")
    assert "--missing 99" in refusal(text, range=(-10, 10), missing=("?",))
    assert "--missing" not in refusal("4.5,11\n3,2\n", range=(-10, 10))
    np.testing.assert_array_equal(
        read(text, missing=("99", "?")).cells, [[4.5, np.nan], [np.nan, -2], [np.nan, 1]]
    )


def test_costs_keep_their_size_as_negative_rewards(read):
    table = read("A,B\n2,10\n4,\n", minimise=True)
    np.testing.assert_array_equal(table.cells, [[-2, -10], [-4, np.nan]])
    assert (table.low, table.high) == (-10, -2) and "with a minus sign" in table.report
    assert read("0.25\n0.5\n", minimise=True).means == (-0.25, -0.5)
    assert read("A,B\n0.1,0.7\n", minimise=True, range=(0.1, 0.7)).cells.tolist() == [[-0.1, -0.7]]


def test_a_given_range_sets_the_scale(tmp_path):
    cells, pulls = np.random.default_rng(1).integers(0, [20, 30], (300, 2)), []
    for unit in (1, 1 / 1024):
        np.savetxt(path := tmp_path / "table.csv", cells * unit, delimiter=",", header="A,B", comments="")
        run = Run(load_scenario(path, range=(0, 30 * unit)), "ucb1")
        pulls.append([arm.pulls for arm in run.at(300).arms])
    assert pulls[0] == pulls[1] and pulls[0][1] > 170


@pytest.mark.parametrize(
    "text",
    [
        "name,cost|A,0.25|B,0.75",
        "model,Error rate|A,0.25|B,0.75",
        "route,mean_latency|A,0.25|B,0.75",
        "loss A,loss B|0,1|0.5,0.5",
        "arm,cost|A,0|B,1|A,0.5|B,0.5",
    ],
)
def test_costs_are_never_maximised_unasked(tmp_path, text):
    (path := tmp_path / "data.csv").write_text(lines(text))
    with pytest.raises(AmbiguousData, match=r"less is better: .* --minimise\n.*more is better") as caught:
        read_data(path, Reading())
    runs = [Run(load_scenario(path, **each.given())) for each in caught.value.candidates]
    assert [run.true_means.tolist() for run in runs] == [[-0.25, -0.75], [0.25, 0.75]]


def test_a_scenario_file_maximises_costs_and_says_so(tmp_path):
    (tmp_path / "data.csv").write_text(lines("name,cost|A,0.25|B,0.75"))
    (stored := tmp_path / "stored.toml").write_text('rewards = "data.csv"')
    scenario = load_scenario(stored)
    assert Run(scenario).true_means.tolist() == [0.25, 0.75]
    assert "More is taken to be better" in scenario.report


def test_counts_may_have_singular_names(read):
    assert read(lines("Ad,Impression,Click|A,200,10|B,100,2")).means == (0.05, 0.02)
    assert read(lines("date,Impression,Click|2026-01-01,200,10|2026-01-02,100,2")).names[1] == "Click"


@pytest.mark.parametrize("header", ["ad,sum,count", "Anzeige,Klicks,Impressionen"])
def test_counts_under_unknown_names_are_the_first_advice(read, header):
    with pytest.raises(AmbiguousData) as caught:
        read(text := lines(f"{header}|A,10,200|B,2,100"))
    assert read(text, **caught.value.candidates[0].given()).means == (0.05, 0.02)


def test_daily_counts_are_advised_before_a_log_and_failures_are_no_trials(read, refusal):
    text = lines("ad,Link clicks,# of Impressions|A,10,200|B,2,100|A,5,100|B,3,150")
    assert "a list of counts" in refusal(text).splitlines()[1]
    assert "--trials-column" not in refusal(lines("variant,False,True|A,190,10|B,98,2"), header=True)


AD_GROUPS = lines(
    "Status,Ad group,Campaign,Impr.,Clicks,Conversions|on,Old,Shoes,900,90,9|on,Old,Hats,1000,20,1"
    "|on,New,Hats,500,15,3|off,New,Shoes,100,12,2|,,All ads,2500,137,15"
)
CLICKS = {"arm_column": "Ad group", "reward_column": "Clicks", "trials_column": "Impr."}


def test_an_ad_export_offers_each_level_and_each_rate(refusal):
    offered = refusal(AD_GROUPS)
    assert "--arm-column 'Ad group' --reward-column Conversions --trials-column Clicks" in offered
    assert "--arm-column Campaign --reward-column Clicks --trials-column Impr." in offered
    assert "--trials-column Impr." in refusal(AD_GROUPS, reward_column="Clicks").splitlines()[1]


@pytest.mark.parametrize(
    "totals", [",,Total: Account,700,50", "Total - filtered,--,--,0,0|Total,--,--,700,50"]
)
def test_a_total_is_found_by_its_label_in_any_column(read, totals):
    text = lines(f"status,ad,match,views,clicks|on,Tea,exact,40,4|on,Jam,broad,60,3|{totals}")
    assert read(text).means == (0.1, 0.05)


@pytest.mark.parametrize(
    ("where", "trials"),
    [
        (("campaign = HATS",), (1000, 500)),
        (("Campaign=Hats", "Campaign=Shoes"), (1900, 600)),
        (("Status!=off",), (1900, 500)),
        (("Status=on", "Campaign!=Shoes"), (1000, 500)),
    ],
)
def test_where_keeps_rows_once_the_totals_are_found(read, where, trials):
    assert read(AD_GROUPS, **CLICKS, where=where).trials == trials


@pytest.mark.parametrize(
    ("where", "words"),
    [
        (("Campaign",), "COLUMN=VALUE"),
        (("Campaign!=Hat",), "no row has 'hat' in column 'Campaign'"),
        (("Campaign=Hats", "Status=off"), "no row meets every"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(refusal, where, words):
    assert words in refusal(AD_GROUPS, **CLICKS, where=where)


def test_the_printed_command_keeps_the_conditions(tmp_path):
    (path := tmp_path / "ads.csv").write_text(AD_GROUPS)
    assert "--where Campaign=Hats" in Run(load_scenario(path, **CLICKS, where="Campaign=Hats")).command()


@pytest.mark.parametrize("trials", ["Impr.", "# of Impressions", "Clicks", "n"])
def test_totals_are_not_taken_for_single_pulls_when_their_trials_are_forgotten(read, trials):
    text = lines(f"ad,Orders,{trials}|A,10,200|B,2,10|A,5,100|B,3,15")
    with pytest.raises(AmbiguousData) as caught:
        read(text, arm_column="ad", reward_column="Orders")
    counts, log = (read(text, **one.given()) for one in caught.value.candidates)
    assert counts.means == pytest.approx([15 / 300, 5 / 25])
    assert [rewards.tolist() for rewards in log.rewards] == [[10, 5], [2, 3]]


def test_a_scenario_file_that_names_no_trials_means_a_log(tmp_path):
    (tmp_path / "ads.csv").write_text(lines("ad,orders,views|A,10,200|B,2,10|A,5,100|B,3,15"))
    (tmp_path / "ads.toml").write_text('rewards = "ads.csv"\narm_column = "ad"\nreward_column = "orders"')
    assert Run(load_scenario(tmp_path / "ads.toml"), "ucb1").at(0).true_means.tolist() == [7.5, 2.5]
