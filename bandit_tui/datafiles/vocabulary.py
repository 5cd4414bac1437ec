"""What people call the columns and rows of bandit data."""

import re


def key(name: str) -> str:
    """A name without its case, punctuation or unit: 'Click Rate (%)' is 'click_rate'."""
    name = re.sub(r"(?<=[a-z])I[dD]\b", "_id", name[:100]).casefold()
    return "_".join(re.findall(r"[^\W_]+|#", re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", name).strip() or name))


def pattern(name: str) -> str:
    """The same for 'Arm 1' and 'Arm 2', and for 'A' and 'B'."""
    return re.sub(r"\b[A-Z]\b", "A", re.sub(r"\d+", "0", name))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TIMES = _words("date datetime date_time timestamp time_stamp datum fecha round timestep time_step iteration")
STAMPS = TIMES | _words("ts time at epoch unix created")
IDENTIFIERS = _words("index idx id # row unnamed_0 user_id userid visitor_id session_id customer_id")
# These may be arms too (T is a stock, Month a subscription), so their values decide.
MAYBE_TIMES = _words("t time step trial period episode epoch hour day week month quarter year")
INDEXES = TIMES | IDENTIFIERS | MAYBE_TIMES | _words("i n no nr number obs user visit visitor customer")
ARMS = _words("""arm arms arm_id arm_index arm_name chosen_arm action action_id variant variant_id variation
    item_id ad_id article_id product_id choice group version""")
GROUPS = _words("campaign campaign_name ad_group ad_set ad_set_name experiment")
NAMES = ARMS | GROUPS | _words("name label title caption ad keyword item option treatment machine bandit")
REWARDS = _words("reward click clicked converted conversion outcome payoff success won sold")
MEANS = _words("""mean means mu μ true_mean mean_reward expected_reward expected_value probability
    probabilities prob success_probability win_probability""")
MAYBE_MEANS = _words("p theta θ rate ctr click_rate conversion_rate success_rate win_rate average avg score")
PROPENSITIES = _words("""propensity propensities propensity_score pscore p_score probability prob action_prob
    action_probability logging_prob logging_probability assignment_probability selection_probability""")
COSTS = _words("""cost costs loss latency latencies error errors bounce bounces bounced churn churned
    unsubscribes unsubscribed refunds complaints""")
VISITORS = _words("user user_id userid uid visitor visitor_id customer customer_id client_id session_id")
SPREADS = _words("sd std stdev sigma σ var variance stderr")
SUCCESSES = _words("successes success clicks link_clicks interactions conversions wins hits")
MAYBE_SUCCESSES = _words("results purchases installs leads orders signups")
TRIALS = _words("""trials impressions impression impr visitors visits views sessions pulls plays attempts
    users n total count""")
EXPOSURES = TRIALS - _words("n total count") | _words("clicks")
"""Words that may mean trials even as part of a heading."""
FAILURES = _words("failures failure losses misses")
NEGATIVES = FAILURES | _words("0 false no not non")
HEADINGS = INDEXES | NAMES | REWARDS | MEANS | MAYBE_MEANS | SUCCESSES | TRIALS
TOTALS = _words("total totals sum sums subtotal grand_total summe gesamt")
SUMMARIES = TOTALS | _words("average avg mean")
REMARKS = _words("note notes comment comments remark remarks description weekday")
UNITS = _words("usd eur gbp jpy pct percent s ms sec min h kg unit units")
# How a line of prose around a table begins.
_OPENINGS = r"(source|note|generated|exported|downloaded|end of)\b"
PROSE = re.compile(rf"(?i)#\s|sep=|```|\*|©|\w[\w ]*:( |$)|\(?\d+ rows|{_OPENINGS}")
