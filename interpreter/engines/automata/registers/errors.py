"""Why an attempt is given up."""


class OutsideError(Exception):
    """The box is no register machine with these families. The message says why, as a clause."""


class AdriftError(Exception):
    """The anchor does not always lead to one control state."""


class NewDataSensorError(Exception):
    """A sensor has shown its first written value, so earlier patterns say too much."""
