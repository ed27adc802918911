"""Why a decision is what it is, and what one test could show."""
