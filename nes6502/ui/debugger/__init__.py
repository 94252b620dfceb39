"""The debugger's window. It only shows a `nes6502.debug.Debugger`, and passes on what is asked."""
