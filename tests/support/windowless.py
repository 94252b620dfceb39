"""The debugger's panels in an ImGui context that has no window."""

from contextlib import contextmanager

from imgui_bundle import imgui

from nes6502.ui.debugger.session import Session


class WindowlessSession(Session):
    def __init__(self, debugger):
        super().__init__(debugger)
        self.uploads = {}

    def texture(self, name, pixels=None):
        if pixels is not None:
            self.uploads[name] = pixels
        assert name in self.uploads
        return imgui.ImTextureRef(1)


@contextmanager
def imgui_context(size=(1280, 800)):
    context = imgui.create_context()
    io = imgui.get_io()
    io.set_ini_filename("")
    io.display_size, io.delta_time = size, 1 / 60
    io.backend_flags |= imgui.BackendFlags_.renderer_has_textures.value
    io.config_flags |= imgui.ConfigFlags_.docking_enable.value
    try:
        yield
    finally:
        imgui.destroy_context(context)
