"""The ACMG/ClinGen points for losses and gains (Riggs et al. 2020). No score of the model's enters them."""

from svrank.acmg.points import acmg_columns
from svrank.acmg.rules import Criterion
from svrank.acmg.worksheet import Worksheet, worksheets

__all__ = ["Criterion", "Worksheet", "acmg_columns", "worksheets"]
