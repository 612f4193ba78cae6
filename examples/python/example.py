"""Trains on a table of customers, and says why the riskiest are risky."""

import discern
import numpy as np
import pandas as pd

random = np.random.default_rng(0)
customers = pd.DataFrame(
    {
        "plan": random.choice(["Monthly", "Yearly"], 2000),
        "bill": random.uniform(20, 120, 2000).round(),
    }
)
left = random.random(2000) < np.where(customers["plan"] == "Monthly", customers["bill"] / 150, 0.05)

model = discern.BoostedTrees(costs={True: 4}).fit(customers, left)
print(model.report_.held_out)
risk = model.predict_proba(customers)[:, 1]
riskiest = customers.iloc[np.argsort(-risk)[:5]]
for row in model.explain(riskiest, top=2, label=True):
    print([(reason.column, reason.value, round(reason.effect, 2)) for reason in row.reasons])
