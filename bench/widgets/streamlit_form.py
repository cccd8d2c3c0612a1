"""Shows the one widget that the query names. Save writes its value to the file in argv."""

import json
import sys
from pathlib import Path

import streamlit as st

CITIES = [f"City {number}" for number in range(1, 301)]
WIDGETS = {
    "text": lambda: st.text_input("Field"),
    "long": lambda: st.text_area("Field"),
    "limited": lambda: st.text_input("Field", max_chars=6),
    "number": lambda: st.number_input("Field", 1, 10, 3),
    "slider": lambda: st.slider("Field", 0, 100, 10),
    "select": lambda: st.selectbox("Field", CITIES),
    "multiple": lambda: st.multiselect("Field", CITIES[:12]),
    "checkbox": lambda: st.checkbox("Field"),
    "switch": lambda: st.toggle("Field"),
    "radio": lambda: st.radio("Field", CITIES[:3]),
    "date": lambda: st.date_input("Field", None, "2020-01-01", "2040-01-01"),
}

value = WIDGETS[next(iter(st.query_params))]()
if st.button("Save"):
    Path(sys.argv[1]).write_text(json.dumps([value], default=str), "utf-8")
    st.write("Saved")
