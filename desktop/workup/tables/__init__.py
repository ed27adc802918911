"""From files to typed columns: grids, headings, missing values, units and spellings."""
