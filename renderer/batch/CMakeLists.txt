frameproof_embed(contact_sheet.css contact_sheet.js)
frameproof_folder(batch LINK jobs compiler USES directx)
